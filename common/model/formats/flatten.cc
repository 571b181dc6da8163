#include "common/model/formats/flatten.h"

#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "common/base/macros.h"
#include "common/model/formats/document.h"
#include "common/model/formats/syntax.h"
#include "common/model/limits.h"

namespace serin {
namespace {

// Each leaf repeats its whole path, so a small text can flatten to a huge one.
class FlatSize {
 public:
  absl::Status Add(std::string& key, const Tree& tree) {
    RETURN_IF_ERROR(limits::CheckKeySize(key));
    if (tree.is_leaf()) {
      bytes_ += key.size() + tree.scalar.size();
      RETURN_IF_ERROR(limits::CheckCount("flattened keys", ++leaves_, kMostFlatKeys));
      return limits::CheckCount("flattened bytes", bytes_, limits::kMessageBytes);
    }
    const size_t length = key.size();
    for (size_t i = 0; i < tree.items.size(); ++i, key.resize(length)) {
      absl::StrAppend(&key, "[", i, "]");
      RETURN_IF_ERROR(Add(key, *tree.items[i]));
    }
    for (size_t i = 0; i < tree.members.size(); ++i, key.resize(length)) {
      absl::StrAppend(&key, length == 0 ? "" : ".", tree.members[i].first);
      RETURN_IF_ERROR(Add(key, *tree.members[i].second));
    }
    return absl::OkStatus();
  }

 private:
  size_t leaves_ = 0;
  size_t bytes_ = 0;
};

class Flattener {
 public:
  void Add(const std::string& key, const Tree& tree) {
    if (tree.kind != Tree::Kind::kMapping) DropList(key);
    if (tree.is_leaf()) {
      keys_[key] = tree.scalar;
      return;
    }
    keys_.erase(key);
    for (size_t i = 0; i < tree.items.size(); ++i)
      Add(absl::StrCat(key, "[", i, "]"), *tree.items[i]);
    for (const auto& [name, value] : tree.members) {
      const std::string path = key.empty() ? name : absl::StrCat(key, ".", name);
      if (!skips_condition || value->kind == Tree::Kind::kMapping || !IsProfileKey(path))
        Add(path, *value);
    }
  }

  bool skips_condition = false;

  FlatKeys Finish() && { return std::move(keys_); }

 private:
  // Otherwise a shorter list in a later document would keep the earlier one's tail.
  void DropList(const std::string& key) {
    if (!HasKeyStarting(key + "[0]")) return;
    while (HasKeyStarting(key + "[")) keys_.erase(keys_.lower_bound(key + "["));
  }

  bool HasKeyStarting(const std::string& prefix) const {
    const auto first = keys_.lower_bound(prefix);
    return first != keys_.end() && absl::StartsWith(first->first, prefix);
  }

  FlatKeys keys_;
};

}  // namespace

absl::StatusOr<Flattened> Flatten(Format format, absl::string_view text, const Profiles& active) {
  if (!HasPaths(format)) return Flattened();
  RETURN_IF_ERROR(CheckSyntax(format, text).status());
  ASSIGN_OR_RETURN(const std::vector<Tree::Ref> documents, ReadTrees(format, text));
  RETURN_IF_ERROR(CheckCanBeFlattened(documents));
  const Profiles counting = format == Format::kYaml ? WithGroupsIn(documents, active) : active;
  Flattened flat;
  Flattener flattener;
  for (const Tree::Ref& document : documents) {
    const std::string condition = format == Format::kYaml ? ConditionOf(*document) : "";
    flattener.skips_condition = !condition.empty();
    if (!IsMet(condition, counting)) {
      flat.left_out.insert(condition);
    } else if (!document->is_leaf()) {  // A bare scalar has no key to go under.
      flattener.Add("", *document);
    }
  }
  flat.keys = std::move(flattener).Finish();
  return flat;
}

Profiles WithGroupsIn(const std::vector<Tree::Ref>& documents, Profiles active) {
  if (!NamesAProfile(active)) return active;
  Flattener base;
  for (const Tree::Ref& document : documents) {
    if (!ConditionOf(*document).empty()) continue;
    for (const auto& [name, value] : document->members) {
      if (absl::StartsWith(name, "spring")) base.Add(name, *value);
    }
  }
  return WithGroups(std::move(base).Finish(), std::move(active));
}

absl::Status CheckCanBeFlattened(const std::vector<Tree::Ref>& documents) {
  FlatSize size;
  for (const Tree::Ref& document : documents) {
    std::string key;
    if (!document->is_leaf()) RETURN_IF_ERROR(size.Add(key, *document));
  }
  return absl::OkStatus();
}

}  // namespace serin
