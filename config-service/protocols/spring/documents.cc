#include "config-service/protocols/spring/documents.h"

#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/macros.h"
#include "common/model/formats/document.h"
#include "common/model/formats/flatten.h"
#include "common/model/formats/sections.h"
#include "common/model/formats/syntax.h"
#include "config-service/protocols/spring/values.h"

namespace serin::config::spring {
namespace {

class DocumentBuilder {
 public:
  // A repeated key keeps its first place and its last value.
  void Put(Setting setting) {
    const auto [place, is_new] = places_.try_emplace(setting.key, settings_.size());
    if (is_new) settings_.emplace_back();
    settings_[place->second] = std::move(setting);
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as a tree, which CheckSyntax bounds.
  void PutYaml(const std::string& path, const Tree& tree) {
    if (tree.kind == Tree::Kind::kScalar) PutLeaf(SettingOf(path, tree));
    if (tree.kind == Tree::Kind::kList && tree.items.empty()) PutLeaf({path, ""});
    for (size_t i = 0; i < tree.items.size(); ++i)
      PutYaml(absl::StrCat(path, "[", i, "]"), *tree.items[i]);
    for (const auto& [name, value] : tree.members) {
      const std::string key = tree.quoted_keys.contains(name) ? name : KeyOfPlain(name);
      const bool has_brackets = key.starts_with('[');
      if (has_brackets) map_keys_.push_back(path.size());
      PutYaml(absl::StrCat(path, path.empty() || has_brackets ? "" : ".", key), *value);
      if (has_brackets) map_keys_.pop_back();
    }
  }

  // `hosts[]=a,b` is a list.
  void PutProperty(absl::string_view key, const std::string& value) {
    if (!absl::ConsumeSuffix(&key, "[]")) {
      Put({std::string(key), value});
      return;
    }
    size_t index = 0;
    for (const absl::string_view item : absl::StrSplit(value, ',')) {
      Put({absl::StrCat(key, "[", index++, "]"),
           std::string(absl::StripLeadingAsciiWhitespace(item))});
    }
  }

  void AppendTo(Documents& documents, std::string condition) && {
    if (settings_.empty() && condition.empty()) return;
    ConditionKeys stated;
    std::erase_if(settings_, [&stated](const Setting& setting) {
      const std::string key = setting.key.substr(0, setting.key.find('['));
      if (!IsProfileKey(key)) return false;
      if (!setting.value.empty()) stated.emplace_back(key, setting.value);
      return true;
    });
    documents.push_back(
        {condition.empty() ? ConditionFrom(stated) : std::move(condition), std::move(settings_)});
  }

 private:
  void PutLeaf(Setting setting) {
    setting.map_keys = map_keys_;
    Put(std::move(setting));
  }

  // Those of the path that PutYaml is at.
  std::vector<size_t> map_keys_;
  std::vector<Setting> settings_;
  absl::flat_hash_map<std::string, size_t> places_;
};

absl::StatusOr<Documents> YamlDocuments(absl::string_view text) {
  RETURN_IF_ERROR(CheckSyntax(Format::kYaml, text).status());
  ASSIGN_OR_RETURN(const std::vector<Tree::Ref> trees, ReadTrees(Format::kYaml, text));
  RETURN_IF_ERROR(CheckCanBeFlattened(trees));
  Documents documents;
  for (const Tree::Ref& tree : trees) {
    if (tree->is_null()) continue;
    DocumentBuilder builder;
    builder.PutYaml(tree->kind == Tree::Kind::kMapping ? "" : "document", *tree);
    std::move(builder).AppendTo(documents, "");
  }
  return documents;
}

Documents PropertiesDocuments(const EntryRefs& entries) {
  std::map<std::pair<int, std::string>, DocumentBuilder> sections;
  absl::flat_hash_map<std::string, DocumentBuilder*> by_condition;
  for (const Entry* entry : entries) {
    const std::optional<int> number = SectionNumber(entry->key, entry->value.value_or(""));
    if (number) by_condition[entry->key.substr(1)] = &sections[{*number, entry->key.substr(1)}];
  }
  DocumentBuilder base;
  for (const Entry* entry : entries) {
    const std::string value = entry->value.value_or("");
    const auto [condition, key] = SplitProfile(entry->key);
    if (const auto section = by_condition.find(condition); section != by_condition.end()) {
      section->second->PutProperty(key, value);
    } else if (!SectionNumber(entry->key, value)) {
      base.PutProperty(entry->key, value);
    }
  }
  Documents documents;
  std::move(base).AppendTo(documents, "");
  for (auto& [order, section] : sections) std::move(section).AppendTo(documents, order.second);
  return documents;
}

}  // namespace

absl::string_view TextOf(const View& view) {
  const Entry* content = EntryIndex(view.entries()).Find(kContentKey);
  return content == nullptr || !content->value ? absl::string_view() : *content->value;
}

absl::StatusOr<Documents> DocumentsOf(const View& view) {
  if (view.layers().front().format == Format::kYaml) return YamlDocuments(TextOf(view));
  return PropertiesDocuments(view.entries());
}

}  // namespace serin::config::spring
