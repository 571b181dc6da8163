#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace serin {

struct Property {
  std::string key;
  std::string value;
  // The `# text` and `#` lines directly above the key, without their markers, joined by "\n".
  std::string comment;
  // Every other comment line and blank line above the key, as written, each ending in "\n".
  std::string preamble;

  bool operator==(const Property&) const = default;
};

struct Properties {
  std::vector<Property> entries;
  // The comment lines and blank lines after the last key, in the form of a preamble.
  std::string trailer;

  bool operator==(const Properties&) const = default;
};

struct ParsedProperties {
  Properties properties;
  std::vector<std::string> warnings;
};

// Reads the keys and values that java.util.Properties.load(Reader) would, from UTF-8 `text` with
// no byte order mark. A repeated key keeps its first place, its last value and all its comments,
// and gives a warning.
//
// Errors name their line: SYNTAX_ERROR for a malformed \u escape, half a surrogate pair, or NUL in
// a key or comment; LIMIT_EXCEEDED as soon as the text passes a namespace's limits.
absl::StatusOr<ParsedProperties> ParseProperties(absl::string_view text, size_t lines_before = 0);

// kLeast escapes only what a reader needs. kLikeJava also escapes every `=`, `:`, `#` and `!`.
enum class Escaping : uint8_t { kLeast, kLikeJava };

// `key=value` lines in UTF-8. No comment, preamble or trailer can be read back as a key, whatever
// it holds, and anything that ParseProperties returned is read back unchanged.
std::string WriteProperties(const Properties& properties, Escaping escaping = Escaping::kLeast);

}  // namespace serin
