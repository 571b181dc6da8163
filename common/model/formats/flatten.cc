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

class Flattener {
 public:
  absl::Status Add(const std::string& key, const Tree& tree) {
    RETURN_IF_ERROR(limits::CheckKeySize(key));
    if (tree.kind != Tree::Kind::kMapping) DropList(key);
    if (tree.items.empty() && tree.members.empty()) return AddLeaf(key, tree.scalar);
    keys_.erase(key);
    for (size_t i = 0; i < tree.items.size(); ++i) {
      RETURN_IF_ERROR(Add(absl::StrCat(key, "[", i, "]"), *tree.items[i]));
    }
    for (const auto& [name, value] : tree.members) {
      RETURN_IF_ERROR(Add(key.empty() ? name : absl::StrCat(key, ".", name), *value));
    }
    return absl::OkStatus();
  }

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

  // Each leaf repeats its whole path, so a small text can flatten to a huge one.
  absl::Status AddLeaf(const std::string& key, const std::string& value) {
    bytes_ += key.size() + value.size();
    RETURN_IF_ERROR(limits::CheckCount("flattened keys", ++leaves_, kMostFlatKeys));
    RETURN_IF_ERROR(limits::CheckCount("flattened bytes", bytes_, limits::kMessageBytes));
    keys_[key] = value;
    return absl::OkStatus();
  }

  FlatKeys keys_;
  size_t leaves_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

absl::StatusOr<FlatKeys> Flatten(Format format, absl::string_view text) {
  if (format != Format::kYaml && format != Format::kJson) return FlatKeys();
  RETURN_IF_ERROR(CheckSyntax(format, text).status());
  ASSIGN_OR_RETURN(const std::vector<Tree::Ref> documents, ReadTrees(format, text));
  Flattener flattener;
  for (const Tree::Ref& document : documents) {
    // A bare scalar or an empty document has no key to go under.
    if (document->items.empty() && document->members.empty()) continue;
    RETURN_IF_ERROR(flattener.Add("", *document));
  }
  return std::move(flattener).Finish();
}

}  // namespace serin
