#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/desired_state.h"

namespace serin::admin::workloads {

// The objects that the spec would create in an empty namespace, as YAML.
absl::StatusOr<std::string> Preview(DesiredState desired);

}  // namespace serin::admin::workloads
