#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace serin {

// `text` as valid UTF-8 of about `max_bytes` at most, ending in "..." if it was cut.
std::string Shorten(absl::string_view text, size_t max_bytes);

// Users' text made safe for a message, a log line or a terminal: in double quotes, shortened, with
// control characters escaped.
std::string Quote(absl::string_view text, size_t max_bytes = 120);

// The first few of `texts`, quoted, and how many more there are: `"a", "b" and 12 more`.
std::string QuoteSome(const std::vector<std::string>& texts);

}  // namespace serin
