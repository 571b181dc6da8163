#pragma once

#include "absl/status/status.h"

namespace serin::http {

// The HTTP status that stands for an error's code.
int StatusFor(absl::StatusCode code);

}  // namespace serin::http
