#include "client/sdk/conversions.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"

namespace serin::sdk {

std::optional<int64_t> ToInt(absl::string_view text) {
  int64_t number = 0;
  return absl::SimpleAtoi(text, &number) ? std::optional(number) : std::nullopt;
}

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
  std::string rest = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
  if (rest.find_first_of("+-") != std::string::npos) return std::nullopt;
  if (const std::optional<int64_t> bare = ToInt(rest)) return std::chrono::milliseconds(*bare);

  // Abseil's largest unit is the hour.
  absl::Duration days;
  if (const size_t unit = rest.find('d'); unit != std::string::npos) {
    const std::optional<double> count = ToDouble(rest.substr(0, unit));
    if (!count) return std::nullopt;
    days = absl::Hours(24) * *count;
    rest.replace(0, unit + 1, "0s");
  }
  absl::Duration span;
  if (!absl::ParseDuration(rest, &span)) return std::nullopt;
  const std::chrono::milliseconds total = absl::ToChronoMilliseconds(days + span);
  return total == std::chrono::milliseconds::max() ? std::nullopt : std::optional(total);
}

std::vector<std::string> ToList(absl::string_view text) {
  std::vector<std::string> items = absl::StrSplit(text, ',', absl::SkipWhitespace());
  for (std::string& item : items) absl::StripAsciiWhitespace(&item);
  return items;
}

}  // namespace serin::sdk
