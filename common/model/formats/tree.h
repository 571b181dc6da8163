#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

// YAML and JSON as one kind of tree.
namespace serin {

// The bytes of a text from `begin` up to `end`.
struct Span {
  size_t size() const { return end - begin; }

  size_t begin = 0;
  size_t end = 0;
};

struct Tree {
  enum class Kind : uint8_t { kScalar, kList, kMapping };
  // kPlain is a scalar without quotes, or a collection without brackets.
  enum class Style : uint8_t { kPlain, kSingleQuoted, kDoubleQuoted, kLiteral, kFolded, kFlow };
  // Shared, so that an alias costs no copy.
  using Ref = std::shared_ptr<const Tree>;

  // Where an item or a member is written.
  struct Place {
    // Its key or its dash. In brackets, an item's value.
    size_t begin = 0;
    // Just after the colon or the dash.
    size_t after_indicator = 0;
    // With any anchor and tag.
    Span value;
    bool is_alias = false;
  };

  bool is_null() const { return kind == Kind::kScalar && plain && scalar.empty(); }
  bool is_leaf() const { return items.empty() && members.empty(); }

  Kind kind = Kind::kScalar;
  // Empty for null.
  std::string scalar;
  // Whether a scalar was written without quotes or a tag, so that it may stand for more than text.
  bool plain = true;
  std::vector<Ref> items;
  // Each key once, with merges already made.
  std::vector<std::pair<std::string, Ref>> members;

  Style style = Style::kPlain;
  // As YAML resolves it, so that `!!str` is `tag:yaml.org,2002:str`.
  std::string tag;
  // Without its anchor and tag.
  Span span;
  // Of each item or member. Merged members come last, and have none.
  std::vector<Place> places;
  // The YAML keys that are text whatever they spell.
  std::set<std::string> quoted_keys;
  // The mappings that are written out after its `<<` keys.
  std::vector<Ref> inline_merges;
  // JSON keeps only the last value of such a key.
  bool has_repeated_key = false;
  bool has_alias_as_key = false;
  // How many aliases its `<<` keys have.
  uint32_t merged_aliases = 0;
};

// Each returns a list of the documents in a text that is not blank and has passed CheckSyntax,
// which bounds the trees' depth and size. Reading begins at the offset `start`.
absl::StatusOr<Tree::Ref> ReadYamlTrees(absl::string_view text, size_t start);
Tree::Ref ReadJsonTrees(absl::string_view text, size_t start);

// The first offset from `at` that is neither white space nor in a YAML comment.
size_t SkipSpaceAndComments(absl::string_view text, size_t at);

}  // namespace serin
