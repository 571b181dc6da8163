#pragma once

#include "common/access/rights.h"
#include "serin/v1/clients.pb.h"

namespace serin::admin {

// Clears the rejection reason of a client of `target`, which `rights` may view, if it could quote
// values that they may not.
void HideReasonFrom(const Rights& rights, const ResourceName& target, v1::Client& client);

}  // namespace serin::admin
