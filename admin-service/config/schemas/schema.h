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

// A JSON Schema in which every keyword has a value that it can work with, every `$ref` leads to a
// schema in the same text, and no reference leads back to where it started for the same value.
struct Schema {
  // From JSON or YAML. INVALID_SCHEMA names the place.
  static absl::StatusOr<Schema> Read(absl::string_view text);

  // On the heap, so that pointers into it outlast a move.
  std::shared_ptr<const nlohmann::json> root;
  // Both by their text.
  absl::flat_hash_map<std::string, const nlohmann::json*> references;
  absl::flat_hash_map<std::string, std::shared_ptr<const re2::RE2>> patterns;
  // As it does up to draft 7, if `$schema` names such a draft.
  bool ref_hides_siblings = false;
  std::vector<std::string> warnings;
};

}  // namespace serin::admin
