#pragma once

#include <vector>

#include "absl/time/time.h"

#include "admin-service/workloads/observe/pods.h"
#include "admin-service/workloads/plan/safe_actions.h"

namespace serin::admin::workloads {

// What Serin knows of the configuration branch that goes with a canary.
struct CanaryBranchStatus {
  bool deleted = false;
  // Whether every config replica serves it to the canary's label.
  bool served = false;
  std::vector<BranchClient> clients;
};

// The next action towards the spec, or nothing once the cluster matches it. Reads no clock, store
// or cluster, and needs no record of earlier actions, so any replica can go on after any write.
//
// A workload that has settled is left alone, unless its own routes lead nowhere. `status` must have
// been through UpdateStatus with `observed`.
MaybeAction NextAction(const ObservedState& observed, const CanaryBranchStatus& branch_status,
                       WorkloadStatus& status, absl::Time now);

// How many pods a canary needs for `weight` percent of what `full_size` pods carry.
int64_t CanarySize(int64_t full_size, int weight);

}  // namespace serin::admin::workloads
