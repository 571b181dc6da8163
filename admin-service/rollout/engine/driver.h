#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"

#include "admin-service/rollout/engine/tick.h"
#include "common/db/pool.h"

namespace serin::admin {

// Runs one rollout's ticks, for as long as this replica has its lease. All that it keeps in memory
// can be loaded again from the database. Not thread-safe.
class Driver {
 public:
  // `pool` and `registry` must outlive it.
  Driver(db::Pool& pool, const StageRegistry& registry, std::string holder, int64_t rollout_id)
      : pool_(pool), registry_(registry), holder_(std::move(holder)), rollout_id_(rollout_id) {}

  // One pass: runs each tick that is due, in a transaction of its own, and schedules the next pass.
  // An error is the database's, and leaves the rollout due.
  absl::Status RunDueTicks();

 private:
  struct Pass;
  struct TransactionResult;

  absl::Status RunTransaction(db::Transaction& tx, const Pass& pass, TransactionResult& result);
  absl::Status ExecuteTick(db::Transaction& tx, RolloutRecord& record, const Pass& pass,
                           TransactionResult& result);

  db::Pool& pool_;
  const StageRegistry& registry_;
  const std::string holder_;
  const int64_t rollout_id_;
  int64_t fence_ = 0;
  std::optional<Plan> plan_;
  OutboundCalls calls_;
};

}  // namespace serin::admin
