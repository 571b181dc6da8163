#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/rollout/pipelines/plan.h"

namespace serin::admin {

struct RolloutOrder {
  ResourceName target;
  // 0 for whichever is current.
  int64_t branch_release = 0;
  v1::PipelineText source;
  ParameterValues parameters;
  // Has the fields that say where the pipeline came from.
  v1::Rollout origin;
};

// Checks the order with each stage, and stores a rollout for the engine to take up.
absl::StatusOr<v1::Rollout> LaunchRollout(Write& write, const StageRegistry& registry,
                                          const RolloutOrder& order);

}  // namespace serin::admin
