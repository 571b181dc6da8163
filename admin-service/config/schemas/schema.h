#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "nlohmann/json.hpp"

namespace re2 {
class RE2;
}  // namespace re2

namespace serin::admin {

// A JSON Schema that is known to be usable: every keyword has a valid value, every `$ref` leads to
// a schema in the same text, and no chain of references loops without descending into the value.
struct Schema {
  // Parses JSON or YAML. INVALID_SCHEMA says where the fault is.
  static absl::StatusOr<Schema> Read(absl::string_view text);

  // On the heap, so that pointers into it outlast a move.
  std::shared_ptr<const nlohmann::json> root;
  // The target of each `$ref`, and each compiled pattern, by its text.
  absl::flat_hash_map<std::string, const nlohmann::json*> references;
  absl::flat_hash_map<std::string, std::shared_ptr<const re2::RE2>> patterns;
  // Whether a `$ref` overrides the keywords beside it, as when `$schema` names draft 7 or earlier.
  bool ref_hides_siblings = false;
  std::vector<std::string> warnings;
};

}  // namespace serin::admin
