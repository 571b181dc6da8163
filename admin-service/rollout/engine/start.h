#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/rollout/pipelines/pace.h"
#include "admin-service/rollout/pipelines/plan.h"

namespace serin::admin {

// What a new rollout is started with.
struct StartOptions {
  ResourceName target;
  // 0 for whichever is current.
  int64_t branch_release = 0;
  ChosenPipeline pipeline;
  ParameterValues parameters;
  // Whether it stands for a publish or a promotion, and so must end in one.
  bool publishes = false;
};

// Has each stage check the options, and stores a rollout for the engine to take up.
absl::StatusOr<v1::Rollout> CreateRollout(Write& write, const StageRegistry& registry,
                                          const StartOptions& options);

}  // namespace serin::admin
