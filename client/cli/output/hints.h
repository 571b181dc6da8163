#pragma once

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

namespace serin::cli {

// The next step after a failure, in the command line's terms. Empty if the message says it all.
absl::string_view HintFor(const absl::Status& failure);

}  // namespace serin::cli
