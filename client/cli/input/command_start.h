#pragma once

#include "absl/time/time.h"

namespace serin::cli {

// When this command was started. Loading the program, and waiting for a core, can take longer than
// all that it then does.
absl::Time CommandStart();

}  // namespace serin::cli
