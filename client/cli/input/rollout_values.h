#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

// Parses the argument values of rollouts, gates and endpoints. The server checks their ranges.
namespace serin::cli {

// "10,50,100", "10%, 50%" or "10 50".
absl::StatusOr<std::vector<double>> ParsePercents(absl::string_view text);

// "10" or "10%".
absl::StatusOr<int> ParseWeight(absl::string_view text);

// Such as "30s" or "1h30m". Refuses zero, which the API could take for the default.
absl::StatusOr<absl::Duration> ParsePositiveDuration(absl::string_view text);

absl::StatusOr<double> ParseFiniteNumber(absl::string_view text);

// NAME=VALUE pairs, each name once.
absl::StatusOr<std::map<std::string, std::string>> ParseNamedValues(
    const std::vector<std::string>& pairs);

// The lines of a file of headers, without blank ones and `#` comments.
std::vector<std::string> HeadersIn(absl::string_view text);

}  // namespace serin::cli
