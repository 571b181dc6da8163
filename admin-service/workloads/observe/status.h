#pragma once

#include "absl/time/time.h"

#include "admin-service/workloads/observe/observed_state.h"

namespace serin::admin::workloads {

// Clears what `status` says of an earlier generation or canary than the spec's.
void ResetStaleStatus(const DesiredState& desired, WorkloadStatus& status);

// Records the pod counts, the traffic, the canary's health, and any drift.
void UpdateStatus(const ObservedState& observed, absl::Time now, WorkloadStatus& status);

// Records why the cluster could not be read or written. What was last observed stays.
void RecordFailure(const absl::Status& failure, WorkloadStatus& status);

// The workload as the API shows it, without its rollout.
v1::Workload Show(const DesiredState& desired, WorkloadStatus status);

}  // namespace serin::admin::workloads
