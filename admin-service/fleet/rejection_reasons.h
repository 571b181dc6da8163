#pragma once

#include "common/model/access/rights.h"
#include "serin/v1/clients.pb.h"

// The reasons that clients give for rejecting a release, which may quote its values.
namespace serin::admin {

// Precedes a client's reason in a message that quotes it, so that ScrubReasons can find it.
inline constexpr const char* kBeforeQuotedReason = " rejects the branch: ";

// Clears the reason of a client of `target` if it could quote values that `rights` may not view.
// `rights` must allow viewing `target`.
void HideReasonFrom(const Rights& rights, const ResourceName& target, v1::Client& client);

}  // namespace serin::admin
