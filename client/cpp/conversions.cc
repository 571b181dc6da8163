#include "client/cpp/conversions.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"

#include "common/model/duration.h"

namespace serin::sdk {

std::optional<double> ToDouble(absl::string_view text) {
  double number = 0;
  const bool valid = absl::SimpleAtod(text, &number) && std::isfinite(number);
  return valid ? std::optional(number) : std::nullopt;
}

std::optional<bool> ToBool(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  for (const absl::string_view word : {"true", "yes", "on", "1"}) {
    if (absl::EqualsIgnoreCase(text, word)) return true;
  }
  for (const absl::string_view word : {"false", "no", "off", "0"}) {
    if (absl::EqualsIgnoreCase(text, word)) return false;
  }
  return std::nullopt;
}

std::optional<std::chrono::milliseconds> ToDuration(absl::string_view text) {
  if (text.find_first_of("+-") != absl::string_view::npos) return std::nullopt;
  if (const std::optional<int64_t> bare = ToInt(text)) return std::chrono::milliseconds(*bare);
  const std::optional<absl::Duration> span = ParseDuration(text);
  if (!span) return std::nullopt;
  const std::chrono::milliseconds total = absl::ToChronoMilliseconds(*span);
  return total == std::chrono::milliseconds::max() ? std::nullopt : std::optional(total);
}

std::vector<std::string> ToList(absl::string_view text) {
  std::vector<std::string> items = absl::StrSplit(text, ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

}  // namespace serin::sdk
