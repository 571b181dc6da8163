#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "nlohmann/json.hpp"

#include "common/model/content.h"
#include "common/model/format.h"

// Converts configuration to the JSON value that a schema validates: the "instance" of JSON Schema.
namespace serin::admin {

// Properties become one object of strings. YAML's scalars have the types of version 1.2, its
// documents are merged with the later winning, and a blank file is an empty object.
absl::StatusOr<nlohmann::json> InstanceOf(absl::string_view text, Format format);

// `when` says which readers get it, and is empty for those of version 1.2 that have no profile.
using InstanceVisitor = absl::FunctionRef<absl::Status(
    const std::string& when, const absl::StatusOr<nlohmann::json>& instance)>;

// Visits all that readers make of `served`: the base and each profile over it, and for YAML each of
// those as version 1.1 reads it, where that differs.
absl::Status VisitInstances(const EntryRefs& served, Format format, InstanceVisitor visit);

// The number or boolean that a property's text spells, or else null.
nlohmann::json TypedProperty(const std::string& text);

}  // namespace serin::admin
