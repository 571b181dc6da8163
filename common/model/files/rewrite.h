#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/files/outline.h"

namespace serin {

// What the documents of a text should become: each of its own, and any new ones around them.
struct WantedDocuments {
  std::vector<Tree::Ref> all;
  // Whether the first is new.
  bool has_new_first = false;
};

// Edits only those spans of the text that differ from `wanted`, and reads the result to check that
// it is exactly that. INVALID_FIELD, naming a path, where no such edit exists, as when it would
// change another key through an alias.
absl::StatusOr<std::string> Rewrite(const Outline::Ref& outline, const WantedDocuments& wanted);

// `wanted` with the aliases put in, and none of the text's comments.
std::string WriteAfresh(const Outline& outline, const WantedDocuments& wanted);

}  // namespace serin
