#pragma once

#include "absl/status/status.h"

#include "common/db/transaction.h"
#include "serin/v1/rollouts.pb.h"

// The Prometheus metrics of rollouts.
namespace serin::admin {

// Counts the rollouts that have not ended, whichever replica drives them.
absl::Status MeterLiveRollouts(db::Transaction& tx);
void MeterEndedRollout(v1::Rollout::Status status);
void MeterAlert();

}  // namespace serin::admin
