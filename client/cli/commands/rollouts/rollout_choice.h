#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/framework/command.h"
#include "client/cli/framework/portal.h"

namespace serin::cli {

// TARGET and NUMBER, and then `options`.
std::vector<Parameter> WithRolloutChoice(const std::vector<Parameter>& options);

// The resource name of the rollout that those mean. Without a number it is the one that is active
// within the target, or else the latest there; several active ones are refused.
absl::StatusOr<std::string> ChooseRollout(const Portal& portal, const Arguments& args);

}  // namespace serin::cli
