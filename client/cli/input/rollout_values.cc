#include "client/cli/input/rollout_values.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/duration.h"

namespace serin::cli {

absl::StatusOr<std::vector<double>> ParsePercents(absl::string_view text) {
  const auto mistake = [text] {
    return Error(reasons::kInvalidField, Quote(text),
                 " is not a list of percentages: write one like 10,50,100");
  };
  std::vector<double> percents;
  for (const absl::string_view word :
       absl::StrSplit(text, absl::ByAnyChar(", \t"), absl::SkipEmpty())) {
    const absl::StatusOr<double> percent = ParseFiniteNumber(absl::StripSuffix(word, "%"));
    if (!percent.ok()) return mistake();
    percents.push_back(*percent);
  }
  if (percents.empty()) return mistake();
  return percents;
}

absl::StatusOr<int> ParseWeight(absl::string_view text) {
  if (int weight = 0; absl::SimpleAtoi(absl::StripSuffix(text, "%"), &weight)) return weight;
  return Error(reasons::kInvalidField, Quote(text),
               " is not a whole percentage: write one like 10");
}

absl::StatusOr<absl::Duration> ParsePositiveDuration(absl::string_view text) {
  const absl::Duration span = ParseDuration(text).value_or(absl::ZeroDuration());
  if (span > absl::ZeroDuration()) return span;
  return Error(reasons::kInvalidField, Quote(text),
               " is not a duration: write one above zero with its unit, like 30s, 5m or 1h30m");
}

absl::StatusOr<double> ParseFiniteNumber(absl::string_view text) {
  if (double number = 0; absl::SimpleAtod(text, &number) && std::isfinite(number)) return number;
  return Error(reasons::kInvalidField, Quote(text), " is not a number: write one like 0.05");
}

absl::StatusOr<std::map<std::string, std::string>> ParseNamedValues(
    const std::vector<std::string>& pairs) {
  std::map<std::string, std::string> values;
  for (const std::string& pair : pairs) {
    const size_t equals = pair.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return Error(reasons::kInvalidField, Quote(pair), " is not NAME=VALUE");
    }
    const std::string name = pair.substr(0, equals);
    if (!values.emplace(name, pair.substr(equals + 1)).second) {
      return Error(reasons::kInvalidField, Quote(name), " is given more than once");
    }
  }
  return values;
}

std::vector<std::string> HeadersIn(absl::string_view text) {
  std::vector<std::string> headers;
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty() && line.front() != '#') headers.emplace_back(line);
  }
  return headers;
}

}  // namespace serin::cli
