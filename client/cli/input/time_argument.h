#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace serin::cli {

enum class Tense : uint8_t { kPast, kFuture };

// Parses a time with its zone, like "2027-01-05T02:00+01:00", or a duration like "2h", which counts
// back or forward from `now` as `tense` says.
absl::StatusOr<absl::Time> ParseTimeArgument(absl::string_view text, Tense tense, absl::Time now);

// How long something lasts: days ("90d"), a shorter time ("12h", "1h30m"), or "never", which gives
// the infinite duration.
absl::StatusOr<absl::Duration> ParseLifetime(absl::string_view text);

}  // namespace serin::cli
