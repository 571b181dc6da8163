#include "client/cli/input/lifetime.h"

#include <cstdint>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

#include "common/status/error.h"
#include "common/status/quote.h"

namespace serin::cli {

absl::StatusOr<absl::Duration> ParseLifetime(absl::string_view text) {
  constexpr absl::Duration kDay = absl::Hours(24);
  constexpr absl::Duration kLongest = absl::Hours(24 * 36'500);
  if (text == "never") return absl::InfiniteDuration();

  absl::Duration lifetime;
  absl::string_view number = text;
  if (int64_t days = 0; absl::ConsumeSuffix(&number, "d") && absl::SimpleAtoi(number, &days)) {
    lifetime = days * kDay;
  } else if (!absl::ParseDuration(text, &lifetime)) {
    lifetime = absl::ZeroDuration();
  }
  if (lifetime <= absl::ZeroDuration() || lifetime > kLongest) {
    return Error(reasons::kInvalidField, Quote(text),
                 " is not a lifetime: write one like 90d, 12h or 30m, up to 36500d, or never");
  }
  return lifetime;
}

}  // namespace serin::cli
