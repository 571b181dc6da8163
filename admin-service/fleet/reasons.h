#pragma once

#include "common/model/access/rights.h"
#include "serin/v1/clients.pb.h"

namespace serin::admin {

// What stands before a client's reason in a message that quotes it, so that it can be found again.
inline constexpr const char* kBeforeQuotedReason = " rejects the branch: ";

// Clears the rejection reason of a client of `target`, which `rights` may view, if it could quote
// values that they may not.
void HideReasonFrom(const Rights& rights, const ResourceName& target, v1::Client& client);

}  // namespace serin::admin
