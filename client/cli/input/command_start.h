#pragma once

#include "absl/time/time.h"

namespace serin::cli {

// When this process was started. Loading the program and waiting for a core can take longer than
// the command itself, so the time at which main() begins is too late.
absl::Time CommandStart();

}  // namespace serin::cli
