#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace serin::cli {

// How long something lasts: days ("90d"), a shorter time ("12h", "1h30m"), or "never", which gives
// the infinite duration.
absl::StatusOr<absl::Duration> ParseLifetime(absl::string_view text);

}  // namespace serin::cli
