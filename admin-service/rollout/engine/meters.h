#pragma once

#include "absl/status/status.h"

#include "common/db/transaction.h"
#include "serin/v1/rollouts.pb.h"

// What Prometheus is told of rollouts.
namespace serin::admin {

// Counts those that have not ended, whichever replica has them.
absl::Status MeterLiveRollouts(db::Transaction& tx);
void MeterEndedRollout(v1::Rollout::Status status);

}  // namespace serin::admin
