#include "common/model/files/readers.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"

#include "common/base/quote.h"
#include "common/model/files/scalars.h"
#include "common/model/files/writer.h"
#include "common/model/formats/diagnostics.h"
#include "common/model/limits.h"

// NOLINTBEGIN(misc-no-recursion): as deep as a tree, which CheckSyntax bounds.
namespace serin {
namespace {

// SnakeYAML's defaults, which the client leaves as they are. The last two came with its 1.31
// and 1.32.
constexpr size_t kJavaAliases = 50;
constexpr size_t kJavaDepth = 50;
constexpr size_t kJavaCharacters = 3 * limits::kMiB;

// Whether SnakeYAML's SafeConstructor builds it.
bool FitsItsTag(const Tree& tree) {
  const std::string tag = TagAsWritten(tree.tag);
  if (tree.tag.empty() || tag == "!") return true;
  if (tree.kind == Tree::Kind::kMapping) return tag == "!!map" || tag == "!!set";
  if (tree.kind == Tree::Kind::kList) return tag == "!!seq" || tag == "!!omap" || tag == "!!pairs";
  const ScalarType type = TypeInYaml11(tree.scalar);
  if (tag == "!!int") return type == ScalarType::kInt;
  if (tag == "!!float")
    return type == ScalarType::kFloat || TypeInYaml12(tree.scalar) == ScalarType::kInt;
  if (tag == "!!timestamp") return type == ScalarType::kTime;
  return tag == "!!str" || tag == "!!null" || tag == "!!bool" || tag == "!!binary";
}

class JavaLoader {
 public:
  explicit JavaLoader(const Outline& outline)
      : text_(outline.text), has_tabs_(absl::StrContains(text_, '\t')) {}

  void Load(const Tree& tree, size_t depth) {
    if (depth > kJavaDepth) Refuse("depth", tree.span.begin, "is nested more than 50 levels deep");
    if (!FitsItsTag(tree))
      Refuse("tag " + tree.tag, tree.span.begin, "has the tag " + Quote(TagAsWritten(tree.tag)));
    if (tree.kind == Tree::Kind::kScalar) LoadScalar(tree);
    if (tree.style != Tree::Style::kPlain) CheckGap(tree.span.end);
    CountAliases(tree.merged_aliases, tree.span.begin);
    absl::flat_hash_set<std::string> typed_keys;
    for (size_t i = 0; i < tree.places.size(); ++i) {
      const Tree::Place& place = tree.places[i];
      const Tree& child =
          *(tree.kind == Tree::Kind::kList ? tree.items[i] : tree.members[i].second);
      if (tree.kind == Tree::Kind::kMapping) LoadKey(tree, i, typed_keys);
      CheckGap(place.after_indicator);
      if (tree.style == Tree::Style::kFlow && has_tabs_)
        CheckGap(text_.find_last_not_of(" \t\r\n", place.begin - 1) + 1);
      if (!place.is_alias) {
        Load(child, depth + 1);
      } else if (child.kind != Tree::Kind::kScalar) {
        CountAliases(1, place.value.begin);
      }
    }
  }

  std::map<std::string, std::string> Finish() && {
    const auto starts_a_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    if (text_.size() > kJavaCharacters &&
        std::cmp_greater(std::ranges::count_if(text_, starts_a_character), kJavaCharacters)) {
      causes_["size"] = "it has more than 3,145,728 characters";
    }
    return std::move(causes_);
  }

 private:
  void Refuse(const std::string& kind, size_t at, const std::string& what) {
    constexpr size_t kMostKinds = 8;
    if (causes_.contains(kind) || causes_.size() == kMostKinds) return;
    causes_[kind] = absl::StrCat("line ", PositionAt(text_, at).line, " ", what);
  }

  void LoadScalar(const Tree& scalar) {
    const absl::string_view written = text_.substr(scalar.span.begin, scalar.span.size());
    if (scalar.plain && scalar.scalar == "<<")
      Refuse("merge", scalar.span.begin, "has << as a value");
    if (scalar.style == Tree::Style::kDoubleQuoted && absl::StrContains(written, "\\/") &&
        absl::StrContains(absl::StrReplaceAll(written, {{"\\\\", ""}}), "\\/")) {
      Refuse("escape", scalar.span.begin, "has the escape \\/");
    }
  }

  void LoadKey(const Tree& mapping, size_t index, absl::flat_hash_set<std::string>& typed_keys) {
    const std::string& name = mapping.members[index].first;
    const size_t at = mapping.places[index].begin;
    const ScalarType type =
        mapping.quoted_keys.contains(name) ? ScalarType::kText : TypeInYaml11(name);
    if (type == ScalarType::kNull) Refuse("null key", at, "has a key that is null");
    if (type != ScalarType::kBool && type != ScalarType::kInt) return;
    const double number = type == ScalarType::kInt ? NumberInYaml11(name) : 0;
    constexpr double kLargestExact = 1e15;
    if (std::abs(number) > kLargestExact) return;
    const std::string read = type == ScalarType::kInt ? absl::StrFormat("%.0f", number)
                                                      : absl::StrCat("is ", BoolInYaml11(name));
    if (!typed_keys.insert(read).second)
      Refuse("same key", at, "has a key that it reads the same as another: " + Quote(name));
  }

  void CountAliases(size_t count, size_t at) {
    aliases_ += count;
    if (aliases_ > kJavaAliases) Refuse("aliases", at, "has the 51st alias of a list or mapping");
  }

  // It takes only spaces between one token and the next.
  void CheckGap(size_t at) {
    if (!has_tabs_) return;
    const size_t next = text_.find_first_not_of(" \r\n", at);
    if (next != absl::string_view::npos && text_[next] == '\t')
      Refuse("tab", next, "has a tab outside a value");
  }

  const absl::string_view text_;
  const bool has_tabs_;
  size_t aliases_ = 0;
  std::map<std::string, std::string> causes_;
};

void WarnOfKeysIn(const Tree& tree, Format format, std::set<std::string>& found) {
  for (const Tree::Ref& item : tree.items) WarnOfKeysIn(*item, format, found);
  for (const auto& [name, value] : tree.members) {
    const bool is_typed = format == Format::kYaml && TypeInYaml11(name) != ScalarType::kText &&
                          !tree.quoted_keys.contains(name);
    const std::string invisible = NameOfInvisible(name);
    std::string warning;
    if (!invisible.empty())
      warning = absl::StrCat("the key ", Quote(name), " has ", invisible, " in it");
    if (const std::string read = is_typed ? MisreadingOf(name) : ""; !read.empty()) {
      warning = absl::StrCat("Java and Go read the key ", Quote(name), " as ", read,
                             "; quote it to keep it as text");
    }
    if (!warning.empty()) found.insert(std::move(warning));
    WarnOfKeysIn(*value, format, found);
  }
}

void WarnOfKeyNames(const Outline& before, const Outline& after, Warnings& warnings) {
  std::set<std::string> found;
  for (const Tree::Ref& document : after.documents) WarnOfKeysIn(*document, after.format, found);
  if (found.empty()) return;
  std::set<std::string> known;
  for (const Tree::Ref& document : before.documents) WarnOfKeysIn(*document, after.format, known);
  for (const std::string& warning : found) {
    if (!known.contains(warning)) warnings.Add([&] { return warning; });
  }
}

void WarnOfBareText(const Outline& outline, Warnings& warnings) {
  const auto is_text = [](const Tree::Ref& document) {
    return document->kind == Tree::Kind::kScalar;
  };
  const auto bare = std::ranges::find_if(outline.documents, is_text);
  if (bare == outline.documents.end() || outline.format != Format::kYaml) return;
  warnings.Add([&] {
    return absl::StrCat("line ", PositionAt(outline.text, (*bare)->span.begin).line,
                        " starts one long value, which has no keys",
                        absl::StrContains((*bare)->scalar, '=')
                            ? "; it looks like properties, and YAML has `key: value`"
                            : "; YAML needs a space after a key's colon");
  });
}

}  // namespace

std::map<std::string, std::string> WhyJavaCannotLoad(const Outline& outline) {
  if (outline.format != Format::kYaml) return {};
  JavaLoader loader(outline);
  for (const Tree::Ref& document : outline.documents) loader.Load(*document, 0);
  return std::move(loader).Finish();
}

std::vector<std::string> WarnOfMisreadings(const FileKeys& before, const FileKeys& after) {
  Warnings warnings;
  const Outline& outline = *after.outline();
  WarnOfBareText(outline, warnings);
  WarnOfKeyNames(*before.outline(), outline, warnings);
  absl::flat_hash_map<absl::string_view, bool> is_secret;
  for (const Change& change : Compare(RefsTo(before.keys()), RefsTo(after.keys()))) {
    if (change.after != nullptr && outline.format == Format::kYaml)
      is_secret[change.key()] = change.after->secret;
  }
  outline.VisitScalars([&](const Outline::Scalar& scalar) {
    const auto changed = is_secret.find(scalar.key);
    const std::string read =
        changed != is_secret.end() && scalar.tree.plain ? MisreadingOf(scalar.tree.scalar) : "";
    if (read.empty()) return;
    warnings.Add([&] {
      return absl::StrCat("Java or Go reads ", Quote(scalar.path),
                          changed->second
                              ? " as something else than it spells"
                              : absl::StrCat(", which is ", scalar.tree.scalar, ", as ", read),
                          "; quote it to keep it as text");
    });
  });
  return std::move(warnings).Finish();
}

}  // namespace serin
// NOLINTEND(misc-no-recursion)
