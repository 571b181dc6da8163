#pragma once

#include "absl/status/status.h"

#include "admin-service/workloads/spec/desired_state.h"

namespace serin::admin::workloads {

// Gives the blueprint the gateway and mesh routes that the request asks for, and keeps those that
// they replace as former routes.
absl::Status WishRoutes(const v1::DeployWorkloadRequest& request, Blueprint& blueprint);

}  // namespace serin::admin::workloads
