#pragma once

#include <charconv>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/string_view.h"

// Text as each type that Reader offers. Settings are read by the same rules.
namespace serin::sdk {

inline std::optional<int64_t> ToInt(absl::string_view text) {
  int64_t number = 0;
  // Nearly every number is bare digits, which from_chars reads sooner.
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if ((error == std::errc() && end == text.end()) || absl::SimpleAtoi(text, &number)) return number;
  return std::nullopt;
}

std::optional<double> ToDouble(absl::string_view text);
std::optional<bool> ToBool(absl::string_view text);
std::optional<std::chrono::milliseconds> ToDuration(absl::string_view text);
std::vector<std::string> ToList(absl::string_view text);

// Debian builds Abseil with a string_view of its own.
inline absl::string_view ToAbsl(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace serin::sdk
