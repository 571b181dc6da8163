#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "client/cli/framework/command.h"
#include "serin/v1/pipelines.pb.h"
#include "serin/v1/rollouts.pb.h"

// Reads what a rollout is to run: steps, or a pipeline.
namespace serin::cli {

// A rollout's steps, from --steps, --bake, --timeout, --gate, --liveness-only, --message and
// --force.
absl::StatusOr<v1::Steps> StepsOf(const Arguments& args);

// Reads a pipeline from `file`, or from standard input for "-", in the --encoding that `args` give.
// It is JSON if the name ends in .json, and otherwise YAML.
absl::StatusOr<v1::PipelineText> ReadPipelineFile(const std::string& file, const Arguments& args);

}  // namespace serin::cli
