#pragma once

#include "absl/status/status.h"

namespace serin::stack {

// Plays gray releases, and a rollout that undoes itself, to live clients on a throw-away stack, and
// prints who holds which value after each step. Fails at the first step at which a client misses
// its value or sees another.
absl::Status PlayDemo(bool json);

}  // namespace serin::stack
