#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/rollout/pipelines/plan.h"

namespace serin::admin {

// What a new rollout is started with, by StartRollout or RetryRollout.
struct StartOptions {
  ResourceName target;
  // 0 for whichever is current.
  int64_t branch_release = 0;
  v1::PipelineText source;
  ParameterValues parameters;
  // Has the fields that say where the pipeline came from.
  v1::Rollout origin;
};

// Has each stage check the options, and stores a rollout for the engine to take up.
absl::StatusOr<v1::Rollout> CreateRollout(Write& write, const StageRegistry& registry,
                                          const StartOptions& options);

}  // namespace serin::admin
