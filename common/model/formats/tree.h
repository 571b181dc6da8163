#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// YAML and JSON as one kind of tree.
namespace serin {

struct Tree {
  enum class Kind : uint8_t { kScalar, kList, kMapping };
  // Shared, so that an alias costs no copy.
  using Ref = std::shared_ptr<const Tree>;

  bool is_null() const { return kind == Kind::kScalar && plain && scalar.empty(); }

  Kind kind = Kind::kScalar;
  // Empty for null.
  std::string scalar;
  // Whether a scalar was written without quotes, so that it may stand for more than text.
  bool plain = true;
  std::vector<Ref> items;
  // Each key once, with merges already made.
  std::vector<std::pair<std::string, Ref>> members;
};

// Each returns a list of the documents in a text that is not blank and has passed CheckSyntax,
// which bounds the trees' depth and size.
absl::StatusOr<Tree::Ref> ReadYamlTrees(absl::string_view text);
Tree::Ref ReadJsonTrees(absl::string_view text);

}  // namespace serin
