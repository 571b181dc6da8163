#pragma once

#include <vector>

#include "admin-service/core/context.h"

namespace serin::admin {

// A RemovalGuard. Clients keep a deleted namespace's last values, and lose them only when they
// restart, long after anyone would connect the two.
absl::Status GuardLiveClients(Write& write, const std::vector<ResourceName>& namespaces);

}  // namespace serin::admin
