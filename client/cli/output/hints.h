#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace serin::cli {

// The next step after a failure, in the command line's terms. Empty if the message says it all.
std::string HintFor(const absl::Status& failure);
// The same for a warning of the server's.
std::string HintFor(absl::string_view message);

}  // namespace serin::cli
