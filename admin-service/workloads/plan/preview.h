#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/desired_state.h"

namespace serin::admin::workloads {

// As YAML, the objects that the blueprint leads to in an empty namespace.
absl::StatusOr<std::string> Preview(DesiredState desired);

}  // namespace serin::admin::workloads
