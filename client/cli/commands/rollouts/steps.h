#pragma once

#include "absl/status/statusor.h"

#include "client/cli/framework/command.h"
#include "serin/v1/rollouts.pb.h"

namespace serin::cli {

// A rollout's steps, from --steps, --bake, --timeout, --gate, --liveness-only, --message and
// --force.
absl::StatusOr<v1::Steps> StepsOf(const Arguments& args);

}  // namespace serin::cli
