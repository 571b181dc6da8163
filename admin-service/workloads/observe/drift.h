#pragma once

#include <string>
#include <vector>

#include "admin-service/workloads/observe/observed_state.h"

namespace serin::admin::workloads {

// The API server fills in and rewrites a pod template, so a change shows only against an earlier
// hash of the live one.
std::string TemplateHashOf(const Json& deployment);

// How the cluster has come to differ from the spec of a workload that has settled.
std::vector<std::string> DriftIn(const ObservedState& observed, const WorkloadStatus& status);

// What Serin does not manage, but affects the workload's traffic or size.
std::vector<std::string> WarningsIn(const ObservedState& observed);

}  // namespace serin::admin::workloads
