#pragma once

#include "absl/status/status.h"

#include "admin-service/workloads/spec/desired_state.h"

namespace serin::admin::workloads {

// Gives the blueprint the gateway and mesh routes that the request asks for, and keeps those that
// they replace as former routes.
absl::Status SetRoutes(const v1::DeployWorkloadRequest& request, DesiredState& desired);

}  // namespace serin::admin::workloads
