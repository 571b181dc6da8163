#pragma once

#include <cstdint>

#include "client/cli/framework/invocation.h"
#include "common/model/id.h"

namespace serin::cli {

// Waits briefly for the config replicas of `env` to reach `revision`, or the latest if that is 0,
// and warns of each that has not. With `stalled_are_named`, leaves out the replicas that are not
// following the database, because the server has already warned of them.
void WarnOfLaggingReplicas(const Portal& portal, const Id& env, int64_t revision,
                           bool stalled_are_named, Invocation& run);

}  // namespace serin::cli
