#pragma once

#include <optional>
#include <vector>

#include "common/model/resource_name.h"
#include "portal-service/apollo/exchange.h"
#include "serin/v1/branches.pb.h"

// Turns the path of an Open API request into Serin's resource names.
namespace serin::portal {

// The environments in which the caller has a role.
absl::StatusOr<std::vector<Id>> EnvironmentsOf(const Exchange& exchange);

// As many of app, environment, cluster, namespace and branch as the path has. A branch's name may
// stand where its cluster's would.
absl::StatusOr<ResourceName> ResourceInPath(const Exchange& exchange);

// The active, unnamed branch of a namespace: the only one that Apollo's routes see.
absl::StatusOr<std::optional<v1::Branch>> GrayBranchOf(const Exchange& exchange,
                                                       const ResourceName& ns);

}  // namespace serin::portal
