#pragma once

#include <cstdint>

#include "absl/status/status.h"

#include "admin-service/core/context.h"

// Ends the grants and tokens' limits on a cluster or namespace that is being deleted, so that they
// do not pass to a later one of the same name. A scope whose app is `*` is a pattern, and stays.
// The database does the same for apps and environments.
//
// Call each before the row that it is given is deleted.
namespace serin::admin {

// A role on a cluster in every environment ends with the last cluster of that name.
absl::Status EndRolesOnCluster(Write& write, int64_t cluster_id);
absl::Status EndRolesOnClustersIn(Write& write, int64_t environment_id);

// For a public namespace, other apps' roles on it end too.
absl::Status EndRolesOnDefinition(Write& write, int64_t definition_id);
absl::Status EndRolesOnPublicDefinitionsOf(Write& write, int64_t app_id);

// Ends only the roles on exactly this override. A wider role lasts as long as the public namespace.
absl::Status EndRolesOnOverride(Write& write, const ResourceName& name);

}  // namespace serin::admin
