#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/rollout/pipelines/plan.h"

// Pins what a rollout depends on besides its pipeline, so that it runs as it was reviewed.
namespace serin::admin {

// Copies the plan's gates into `rollout`. Returns comment lines that describe them, and all else
// that the run depends on, for a change request to show and to compare when it is applied.
absl::StatusOr<std::string> PinDependencies(Write& write, const Plan& plan, const PipelineRun& run,
                                            v1::Rollout& rollout);

absl::StatusOr<v1::Gate> FindPinnedGate(db::Transaction& tx, const PipelineRun& run,
                                        const v1::Rollout& rollout, const Id& id);

}  // namespace serin::admin
