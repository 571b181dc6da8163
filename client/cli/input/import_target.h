#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/resource_name.h"

namespace serin::cli {

// The namespace or branch that a file is imported into.
struct ImportTarget {
  ResourceName name;
  // Whether the namespace is named after the file, and so may be created for it.
  bool may_create = false;
  // Set if `name` is only the default, and the file's name could be a namespace's: db.properties
  // may be meant for `db`. If that namespace exists, the import is ambiguous.
  std::optional<ResourceName> alternative;
};

// Where `serin import TARGET FILE` puts the file. If the target names no namespace, a YAML, JSON,
// XML or text file goes to the namespace of its own name, and any other to `application`.
//
// Refuses a file whose name says that the namespace's format would misread it. The server cannot:
// nearly any text is valid as properties, and a .properties file is one long YAML string.
absl::StatusOr<ImportTarget> ChooseImportTarget(absl::string_view target, absl::string_view file);

}  // namespace serin::cli
