#pragma once

#include <string>

#include "absl/strings/string_view.h"

namespace serin::config {

// `text` in quotes. Bytes that are not UTF-8 become U+FFFD.
std::string JsonString(absl::string_view text);

}  // namespace serin::config
