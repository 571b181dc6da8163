#pragma once

#include <string>

#include "absl/strings/string_view.h"

// Users' text made harmless to a terminal. Control characters, and those that reorder text, become
// escapes such as \u001b, which mean the same in JSON and in .properties files.
namespace serin::cli {

// Keeps tabs, and escapes line ends.
std::string PrintableLine(absl::string_view text);

// Keeps tabs and line ends.
std::string PrintableText(absl::string_view text);

}  // namespace serin::cli
