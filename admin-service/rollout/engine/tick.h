#pragma once

#include "absl/status/statusor.h"

#include "admin-service/rollout/engine/outbound_calls.h"
#include "admin-service/rollout/engine/rollout_store.h"

namespace serin::admin {

// The plan that a stored rollout runs.
absl::StatusOr<Plan> LoadPlan(db::Transaction& tx, const RolloutRecord& record,
                              const StageRegistry& registry);

// PERMISSION_DENIED unless the caller could do by hand what `stage` does.
absl::Status CheckNeeds(const Read& read, const Stage& stage, const PipelineRun& run);

struct TickResult {
  absl::Duration poll_after;
  // The calls to make, or go on with, after the commit.
  OutboundCalls::Requests wanted;
  // Whether the tick wrote, and so must be on disk before anything follows from it.
  bool wrote = false;
};

// Calls a stage's Tick or Undo, as the locked rollout's starter, and records the progress in
// `record`. After an error the transaction must be rolled back.
absl::StatusOr<TickResult> RunTick(db::Transaction& tx, RolloutRecord& record, const Plan& plan,
                                   const TickId& tick, const OutboundCalls& calls);

}  // namespace serin::admin
