#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/string_view.h"

// Text as each type that Reader offers. Settings are read by the same rules.
namespace serin::sdk {

std::optional<int64_t> ToInt(absl::string_view text);
std::optional<double> ToDouble(absl::string_view text);
std::optional<bool> ToBool(absl::string_view text);
std::optional<std::chrono::milliseconds> ToDuration(absl::string_view text);
std::vector<std::string> ToList(absl::string_view text);

// Debian builds Abseil with a string_view of its own.
inline absl::string_view ToAbsl(std::string_view text) { return {text.data(), text.size()}; }

}  // namespace serin::sdk
