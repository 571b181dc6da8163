#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "admin-service/rollout/pipelines/plan.h"
#include "serin/v1/rollouts.pb.h"
#include "serin/v1/strategies.pb.h"

namespace serin::admin {

// A rollout's pipeline, and in `origin` the fields that say where that came from.
struct ChosenPipeline {
  v1::PipelineText source;
  v1::Rollout origin;
};

// The app's own pipeline of that id, or else the shared one. `version` 0 is the latest.
absl::StatusOr<ChosenPipeline> ChooseStored(Read& read, const Id& app, const std::string& id,
                                            int64_t version);

// The pipeline for `steps`, with what they leave unset taken from the strategy of the target's
// environment. If that has a pipeline, that runs, and `steps` must set no pace.
absl::StatusOr<ChosenPipeline> ChooseForSteps(Read& read, const ResourceName& target,
                                              v1::Steps steps);

// Fails if a plan that is not the strategy's own would reach everyone without the strategy's gates.
absl::Status CheckKeepsToStrategy(Read& read, const ResourceName& target, const Plan& plan);

// Fails if it has both a pipeline and steps.
absl::StatusOr<v1::Steps> StepsIn(const v1::Pace& pace);

}  // namespace serin::admin
