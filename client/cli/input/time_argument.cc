#include "client/cli/input/time_argument.h"

#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/duration.h"

namespace serin::cli {

absl::StatusOr<absl::Time> ParseTimeArgument(absl::string_view text, Tense tense, absl::Time now) {
  text = absl::StripAsciiWhitespace(text);
  if (const absl::StatusOr<absl::Duration> span = ParseLifetime(text);
      span.ok() && *span != absl::InfiniteDuration()) {
    return tense == Tense::kPast ? now - *span : now + *span;
  }
  const std::string spaced =
      absl::StrReplaceAll(absl::AsciiStrToUpper(text), {{"UTC", "Z"}, {"T", " "}});
  const auto parse = [&spaced](absl::string_view zone, absl::Time& time) {
    for (const char* clock : {" %H:%M:%E*S", " %H:%M", ""}) {
      // Abseil also takes "infinite-future".
      if (absl::ParseTime(absl::StrCat("%E4Y-%m-%d", clock, zone), spaced, &time, nullptr) &&
          time >= absl::UnixEpoch() && time != absl::InfiniteFuture()) {
        return true;
      }
    }
    return false;
  };
  absl::Time time;
  if (parse(" %Ez", time)) return time;
  if (parse("", time)) {
    return Error(reasons::kInvalidField, Quote(text),
                 " does not say its time zone: add Z for UTC, or an offset like +01:00");
  }
  return Error(reasons::kInvalidField, Quote(text),
               " is not a time: write one like 2027-01-05T02:00Z, or a span like 90m or 2d");
}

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
