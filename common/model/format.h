#pragma once

#include <cstdint>

#include "absl/strings/string_view.h"

namespace serin {

enum class Format : uint8_t { kProperties, kYaml, kJson, kXml, kText };

// Every format but properties is a file: its whole text is the value of this one key.
inline constexpr absl::string_view kContentKey = "content";

// A namespace's name gives its format, as Apollo's clients expect: .yaml, .yml, .json, .xml or
// .txt in any letter case, and otherwise properties.
Format FormatOf(absl::string_view name);

// Whether it is a file whose values have paths, such as `db.hosts[0].port`: YAML or JSON.
inline bool HasPaths(Format format) { return format == Format::kYaml || format == Format::kJson; }

// "properties", "YAML", "JSON", "XML" or "text".
absl::string_view FormatName(Format format);

}  // namespace serin
