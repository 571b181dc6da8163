#pragma once

#include <string>
#include <vector>

#include "absl/time/time.h"

#include "admin-service/workloads/observe/pods.h"
#include "admin-service/workloads/plan/safe_actions.h"

namespace serin::admin::workloads {

// What Serin knows of the branch that goes with a canary.
struct CanaryBranchStatus {
  bool deleted = false;
  // Whether every config replica serves it to the canary's label.
  bool served = false;
  std::vector<BranchClient> clients;
};

// The next step towards the blueprint, or nothing once the cluster is as it says. Reads no clock,
// store or cluster, and needs no record of earlier steps, so any replica can go on from any write.
//
// A workload that has settled is left alone, unless its own routes lead nowhere. `sight` must have
// been brought up to date with the situation.
MaybeAction NextAction(const ObservedState& observed, const CanaryBranchStatus& branch_status,
                       WorkloadStatus& status, absl::Time now);

// How many pods a canary needs for `weight` percent of what `full_size` pods carry.
int64_t CanarySize(int64_t full_size, int weight);

}  // namespace serin::admin::workloads
