#pragma once

#include <cstdint>

#include "client/cli/framework/invocation.h"
#include "common/model/id.h"

namespace serin::cli {

// Gives the config replicas of `env` a moment to get the change that has just been made, and names
// those that have not. A `revision` of 0 stands for the latest. With `stalled_are_named`, the
// server has already warned of those that do not follow.
void WarnOfLaggingReplicas(const Portal& portal, const Id& env, int64_t revision,
                           bool stalled_are_named, Invocation& run);

}  // namespace serin::cli
