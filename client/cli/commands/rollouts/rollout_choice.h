#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/framework/command.h"
#include "client/cli/framework/portal.h"

namespace serin::cli {

// The TARGET and NUMBER arguments, which choose a rollout, and then `options`.
std::vector<Parameter> WithRolloutChoice(const std::vector<Parameter>& options);

// The resource name of the rollout that TARGET and NUMBER choose. Without a number, that is the
// active rollout within the target, or else the latest. Fails if several are active.
absl::StatusOr<std::string> ChooseRollout(const Portal& portal, const Arguments& args);

}  // namespace serin::cli
