#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// YAML and JSON as one kind of tree, for Flatten.
namespace serin {

struct Tree {
  enum class Kind : uint8_t { kScalar, kList, kMapping };
  // Shared, so that an alias costs no copy.
  using Ref = std::shared_ptr<const Tree>;

  Kind kind = Kind::kScalar;
  std::string scalar;
  std::vector<Ref> items;
  // Each key once, with merges already made.
  std::vector<std::pair<std::string, Ref>> members;
};

// Each returns a list of the documents in a text that is not blank and has passed CheckSyntax,
// which bounds the trees' depth and size.
absl::StatusOr<Tree::Ref> ReadYamlTrees(absl::string_view text);
Tree::Ref ReadJsonTrees(absl::string_view text);

}  // namespace serin
