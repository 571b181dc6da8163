#pragma once

#include "absl/status/status.h"

#include "admin-service/workloads/spec/desired_state.h"

namespace serin::admin::workloads {

// Puts the request's gateway and mesh routes into the spec. The routes that they replace are kept
// as former routes, for the reconciler to remove.
absl::Status SetRoutes(const v1::DeployWorkloadRequest& request, DesiredState& desired);

}  // namespace serin::admin::workloads
