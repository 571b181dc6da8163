#pragma once

#include "absl/status/status.h"

#include "admin-service/workloads/observe/observed_objects.h"

namespace serin::admin::workloads {

// Takes over the existing Deployment that has a new workload's name: copies its pod template, size
// and labels into the spec, as iteration 0. CLUSTER_REFUSED if labelling its pods with a version
// would cut them off.
absl::Status Adopt(const ObservedObjects& objects, DesiredState& desired);

}  // namespace serin::admin::workloads
