#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "nlohmann/json.hpp"

#include "common/model/content.h"
#include "common/model/format.h"

// Configuration as the JSON value that a schema is about.
namespace serin::admin {

// Properties are one object of texts. YAML's scalars have the types of version 1.2, its documents
// are merged with the later winning, and a blank file is an empty object.
absl::StatusOr<nlohmann::json> InstanceOf(const EntryRefs& served, Format format);
absl::StatusOr<nlohmann::json> InstanceOf(absl::string_view text, Format format);

// The number or truth value that a property's text spells, or else null.
nlohmann::json TypedProperty(const std::string& text);

}  // namespace serin::admin
