#include "common/model/duration.h"

#include <cmath>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"

namespace serin {

std::optional<absl::Duration> ParseDuration(absl::string_view text) {
  std::string rest = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
  if (rest.find_first_of("+-") != std::string::npos) return std::nullopt;

  // Abseil's largest unit is the hour.
  double days = 0;
  if (const size_t unit = rest.find('d'); unit != std::string::npos) {
    if (!absl::SimpleAtod(rest.substr(0, unit), &days) || !std::isfinite(days)) return std::nullopt;
    rest.replace(0, unit + 1, "0s");
  }
  absl::Duration span;
  if (!absl::ParseDuration(rest, &span)) return std::nullopt;
  span += absl::Hours(24) * days;
  return span == absl::InfiniteDuration() ? std::nullopt : std::optional(span);
}

}  // namespace serin
