#include "config-service/protocols/spring/nesting.h"

#include <cstdint>
#include <memory>
#include <ranges>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

#include "common/model/files/scalars.h"

namespace serin::config::spring {
namespace {

// Indentation makes the text grow with the square of the depth.
constexpr int kMostLevels = 32;

// A `path` is the start of a key, and a `part` what stands between its dots, such as `hosts[0]`.
class Nester {
 public:
  explicit Nester(const std::vector<Setting>& settings) {
    for (const Setting& setting : settings) keys_.insert(setting.key);
  }

  void Add(const Setting& setting) {
    const absl::string_view key = setting.key;
    Tree* parent = root_.get();
    size_t begin = 0;
    for (int level = 0; level < kMostLevels; ++level) {
      const absl::string_view path = key.substr(0, key.find('.', begin));
      if (!PartFits(path, begin, /*is_last=*/path == key)) break;
      const absl::string_view name = path.substr(begin, path.find('[', begin) - begin);
      for (size_t at = path.find('[', begin); at < path.size(); at = path.find('[', at + 1))
        parent = &Collection(*parent, name, path.substr(0, at), Tree::Kind::kList);
      if (path == key) {
        Append(*parent, name, Leaf(setting));
        return;
      }
      parent = &Collection(*parent, name, path, Tree::Kind::kMapping);
      begin = path.size() + 1;
    }
    Append(*parent, key.substr(begin), Leaf(setting));
  }

  Tree::Ref root() const { return root_; }

 private:
  // Whether `path` is a collection of this kind with at least `items`, or can become one.
  bool CanBe(absl::string_view path, Tree::Kind kind, size_t items = 0) const {
    const auto found = collections_.find(path);
    if (found == collections_.end()) return items == 0 && !keys_.contains(path);
    return found->second->kind == kind && items <= found->second->items.size();
  }

  // Whether the last part of `path`, from `begin`, has a place in the tree.
  bool PartFits(absl::string_view path, size_t begin, bool is_last) const {
    size_t at = path.find('[', begin);
    if (begin == path.size() || at == begin) return false;
    for (int level = 0; at < path.size(); ++level) {
      const absl::string_view digits = path.substr(at + 1, path.find(']', at) - at - 1);
      size_t index = 0;
      if (level == kMostLevels || !absl::SimpleAtoi(digits, &index)) return false;
      const std::string written = absl::StrCat("[", index, "]");
      if (!absl::StartsWith(path.substr(at), written) ||
          !CanBe(path.substr(0, at), Tree::Kind::kList, index)) {
        return false;
      }
      at += written.size();
    }
    return is_last || CanBe(path, Tree::Kind::kMapping);
  }

  Tree& Collection(Tree& parent, absl::string_view name, absl::string_view path, Tree::Kind kind) {
    std::shared_ptr<Tree>& collection = collections_[path];
    if (collection == nullptr) {
      collection = std::make_shared<Tree>(Tree{.kind = kind});
      Append(parent, name, collection);
    }
    return *collection;
  }

  static void Append(Tree& parent, absl::string_view name, const Tree::Ref& child) {
    if (parent.kind == Tree::Kind::kList) {
      parent.items.push_back(child);
      return;
    }
    parent.members.emplace_back(name, child);
    if (!IsAlwaysText(name)) parent.quoted_keys.emplace(name);
  }

  static Tree::Ref Leaf(const Setting& setting) {
    const bool needs_quotes = setting.is_text && !IsAlwaysText(setting.value);
    return std::make_shared<const Tree>(
        Tree{.scalar = setting.value,
             .plain = !setting.is_text,
             .style = needs_quotes ? Tree::Style::kSingleQuoted : Tree::Style::kPlain});
  }

  const std::shared_ptr<Tree> root_ = std::make_shared<Tree>(Tree{.kind = Tree::Kind::kMapping});
  absl::flat_hash_set<absl::string_view> keys_;
  absl::flat_hash_map<absl::string_view, std::shared_ptr<Tree>> collections_;
};

// `codes.404` for a map's `codes[404]`. Spring binds both alike, and this one is no list's item.
std::string WithDottedNumbers(const Setting& setting) {
  std::string key = setting.key;
  for (const size_t at : std::views::reverse(setting.map_keys)) {
    const size_t end = key.find(']', at);
    const std::string name = key.substr(at + 1, end - at - 1);
    if (int64_t number = 0; end != std::string::npos && absl::SimpleAtoi(name, &number))
      key.replace(at, end + 1 - at, absl::StrCat(at == 0 ? "" : ".", name));
  }
  return key;
}

}  // namespace

Tree::Ref Nest(std::vector<Setting> settings) {
  absl::flat_hash_set<std::string> taken;
  for (const Setting& setting : settings) taken.insert(setting.key);
  for (Setting& setting : settings) {
    if (setting.map_keys.empty()) continue;
    if (std::string key = WithDottedNumbers(setting); taken.insert(key).second)
      setting.key = std::move(key);
  }
  Nester nester(settings);
  for (const Setting& setting : settings) nester.Add(setting);
  return nester.root();
}

}  // namespace serin::config::spring
