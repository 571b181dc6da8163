#pragma once

#include "absl/time/time.h"

#include "admin-service/workloads/observe/observed_state.h"

namespace serin::admin::workloads {

// Forgets what `sight` says of an earlier change or canary than the blueprint's.
void CatchUp(const Blueprint& blueprint, Sight& sight);

// Notes the pods' numbers, the traffic, how the canary fares, and any drift.
void TakeIn(const Situation& situation, absl::Time now, Sight& sight);

// Notes why the cluster could not be seen or changed. What was last seen stays.
void TakeInFailure(const absl::Status& failure, Sight& sight);

// The workload as the API shows it, without its rollout.
v1::Workload Show(const Blueprint& blueprint, Sight sight);

}  // namespace serin::admin::workloads
