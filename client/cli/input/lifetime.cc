#include "client/cli/input/lifetime.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/duration.h"

namespace serin::cli {

absl::StatusOr<absl::Duration> ParseLifetime(absl::string_view text) {
  constexpr absl::Duration kLongest = absl::Hours(24 * 36'500);
  if (text == "never") return absl::InfiniteDuration();

  const absl::Duration lifetime = ParseDuration(text).value_or(absl::ZeroDuration());
  if (lifetime <= absl::ZeroDuration() || lifetime > kLongest) {
    return Error(reasons::kInvalidField, Quote(text),
                 " is not a lifetime: write one like 90d, 12h or 30m, up to 36500d, or never");
  }
  return lifetime;
}

}  // namespace serin::cli
