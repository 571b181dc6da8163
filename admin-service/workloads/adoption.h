#pragma once

#include "absl/status/status.h"

#include "admin-service/workloads/observe/observed_objects.h"

namespace serin::admin::workloads {

// Gives a new workload the pod template, size and labels of the Deployment that has its name, as
// iteration 0. CLUSTER_REFUSED if labelling its pods with a version would cut them off.
absl::Status Adopt(const ObservedObjects& objects, DesiredState& desired);

}  // namespace serin::admin::workloads
