#pragma once

#include "absl/time/time.h"

#include "admin-service/workloads/observe/observed_state.h"

namespace serin::admin::workloads {

// Forgets what `sight` says of an earlier change or canary than the blueprint's.
void ResetStaleStatus(const DesiredState& desired, WorkloadStatus& status);

// Notes the pods' numbers, the traffic, how the canary fares, and any drift.
void UpdateStatus(const ObservedState& observed, absl::Time now, WorkloadStatus& status);

// Notes why the cluster could not be seen or changed. What was last seen stays.
void RecordFailure(const absl::Status& failure, WorkloadStatus& status);

// The workload as the API shows it, without its rollout.
v1::Workload Show(const DesiredState& desired, WorkloadStatus status);

}  // namespace serin::admin::workloads
