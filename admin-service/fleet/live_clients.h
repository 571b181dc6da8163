#pragma once

#include <vector>

#include "admin-service/core/context.h"

namespace serin::admin {

// A RemovalGuard that refuses to delete what live clients read. They would keep its last values,
// and lose them only when they restart, long after anyone would suspect the deletion.
absl::Status GuardLiveClients(Write& write, const std::vector<ResourceName>& namespaces);

}  // namespace serin::admin
