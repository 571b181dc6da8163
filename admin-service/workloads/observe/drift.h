#pragma once

#include <string>
#include <vector>

#include "admin-service/workloads/observe/observed_state.h"

namespace serin::admin::workloads {

// The API server fills in and rewrites a pod template, so it can only be compared with itself.
std::string TemplateHashOf(const Json& deployment);

// For a workload that has settled: how the cluster has come to differ from it.
std::vector<std::string> DriftIn(const ObservedState& observed, const WorkloadStatus& status);

// What is not Serin's to change, but bears on where the traffic goes.
std::vector<std::string> WarningsIn(const ObservedState& observed);

}  // namespace serin::admin::workloads
