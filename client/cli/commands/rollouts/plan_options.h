#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/framework/command.h"
#include "serin/v1/pipelines.pb.h"
#include "serin/v1/rollouts.pb.h"
#include "serin/v1/strategies.pb.h"

// Reads what a rollout is to run: steps, or a pipeline.
namespace serin::cli {

// --steps, --bake, --gate, --liveness-only and --ignore.
std::vector<Parameter> StepOptions();
Parameter HoldTimeoutOption();
// From those options.
absl::StatusOr<v1::Pace> PaceOf(const Arguments& args);
// For people: "1%, 10%, 50% for 5m each".
std::string PaceText(const v1::Pace& pace);

// Reads APP, which is `*` for the gates and pipelines that all apps share. Then it is empty.
absl::StatusOr<Id> OwnerOf(const Arguments& args);
absl::StatusOr<std::string> OwnerAsParent(const Arguments& args);

// A rollout's steps, from the options of a pace, --message and --force.
absl::StatusOr<v1::Steps> StepsOf(const Arguments& args);

// Reads a pipeline from `file`, or from standard input for "-", in the --encoding that `args` give.
// It is JSON if the name ends in .json, and otherwise YAML.
absl::StatusOr<v1::PipelineText> ReadPipelineFile(const std::string& file, const Arguments& args);

}  // namespace serin::cli
