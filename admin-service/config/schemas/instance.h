#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "nlohmann/json.hpp"

#include "common/model/content.h"
#include "common/model/format.h"

// Converts configuration to the JSON value that a schema validates: the "instance" of JSON Schema.
namespace serin::admin {

// Properties become one object of strings. YAML's scalars have the types of version 1.2, its
// documents are merged with the later winning, and a blank file is an empty object.
absl::StatusOr<nlohmann::json> InstanceOf(const EntryRefs& served, Format format);
absl::StatusOr<nlohmann::json> InstanceOf(absl::string_view text, Format format);

// The number or boolean that a property's text spells, or else null.
nlohmann::json TypedProperty(const std::string& text);

}  // namespace serin::admin
