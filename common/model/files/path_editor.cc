#include "common/model/files/path_editor.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/paths.h"
#include "common/model/files/scalars.h"
#include "common/model/formats/profiles.h"
#include "common/model/limits.h"

// NOLINTBEGIN(misc-no-recursion): as deep as a tree or a path, which are bounded.
namespace serin {
namespace {

// Null for one that has been removed.
template <typename AnyTree>
auto& ChildOf(AnyTree& tree, size_t index) {
  return tree.kind == Tree::Kind::kList ? tree.items[index] : tree.members[index].second;
}

Tree::Ref EmptyTree(Tree::Kind kind) { return std::make_shared<const Tree>(Tree{.kind = kind}); }

// Numbers are keys in their own right, but nobody means `on` as true.
PlacedValue::Step StepNamed(std::string name) {
  const bool is_quoted =
      !MisreadingOf(name).empty() || TypeInYaml11(name) == ScalarType::kNull || name == "<<";
  return {std::move(name), is_quoted};
}

// As a Route's `rest` at the top of a document.
std::string FromTheTop(absl::string_view path) {
  if (absl::ConsumePrefix(&path, kOwnContentKey)) return absl::StrCat(".", kContentKey, path);
  absl::string_view after_index = path;
  return absl::StrCat(ConsumeIndex(after_index) ? "" : ".", path);
}

}  // namespace

PathEditor::PathEditor(Outline::Ref outline)
    : outline_(std::move(outline)),
      wanted_{outline_->documents},
      conditions_(outline_->conditions) {}

std::optional<PlacedValue> PathEditor::Find(absl::string_view path) {
  const std::vector<Route> routes = RoutesOf(path);
  for (const Route& route : std::views::reverse(routes)) {
    if (route.rest.empty())
      return PlacedValue{conditions_[route.document], StepsOn(route), route.reached};
  }
  return std::nullopt;
}

absl::StatusOr<std::string> PathEditor::Set(absl::string_view path, Tree::Ref value) {
  ASSIGN_OR_RETURN(Route route, BestRouteOf(path));
  if (!route.rest.empty()) {
    RETURN_IF_ERROR(Create(route, path, std::move(value)));
    ASSIGN_OR_RETURN(route, BestRouteOf(WithoutQuotedSteps(path)));
  } else if (std::ranges::any_of(route.reached->members,
                                 [](const auto& member) { return member.second != nullptr; })) {
    return Error(reasons::kInvalidField,
                 "it holds other keys; set one of those, or unset it first");
  } else {
    SlotAt(route) = std::move(value);
  }
  return KeyOn(route);
}

absl::StatusOr<std::string> PathEditor::Unset(absl::string_view path) {
  std::optional<std::string> key;
  for (const Route& route : RoutesOf(path)) {
    if (!route.rest.empty()) continue;
    key = KeyOn(route);
    SlotAt(route) = nullptr;
  }
  if (key) return *key;
  return Error(reasons::kKeyNotFound, "there is no key ", Quote(path));
}

void PathEditor::PutKey(absl::string_view name, const PlacedValue& placed) {
  const std::vector<Route> routes = RoutesOf(name);
  for (const Route& route : std::views::reverse(routes)) {
    if (!route.rest.empty()) continue;
    // An empty mapping says only that the keys which were in it have gone.
    if (route.reached->members.empty() || placed.value->kind != Tree::Kind::kMapping)
      SlotAt(route) = placed.value;
    return;
  }
  Tree::Ref* slot = &wanted_.all[DocumentFor(placed.condition, placed.steps.front().name)];
  for (const PlacedValue::Step& step : placed.steps) slot = &SlotOfMember(*slot, step);
  *slot = placed.value;
}

void PathEditor::RemoveKey(absl::string_view name) {
  for (const Route& route : RoutesOf(name)) {
    if (route.rest.empty() && route.reached->members.empty()) SlotAt(route) = nullptr;
  }
}

absl::StatusOr<std::string> PathEditor::Write() && {
  Compact();
  for (size_t i = 0; outline_->format == Format::kYaml && i < conditions_.size(); ++i) {
    if (ConditionOf(*wanted_.all[i]) == conditions_[i]) continue;
    return Error(
        reasons::kInvalidField,
        "that would change which profiles a document is for; edit the file's text instead");
  }
  return Rewrite(outline_, wanted_);
}

std::string PathEditor::WriteAnyhow() && {
  Compact();
  absl::StatusOr<std::string> text = Rewrite(outline_, wanted_);
  return text.ok() ? *std::move(text) : WriteAfresh(*outline_, wanted_);
}

// In the order of the text.
std::vector<PathEditor::Route> PathEditor::RoutesOf(absl::string_view path) {
  std::vector<Route> routes;
  for (size_t i = 0; i < conditions_.size() && !path.empty(); ++i) {
    absl::string_view rest = path;
    if (!absl::ConsumePrefix(&rest, InProfile(conditions_[i], ""))) continue;
    Follow({i, {}, FromTheTop(rest), wanted_.all[i]}, routes);
  }
  std::ranges::sort(routes, {},
                    [](const Route& route) { return std::tie(route.document, route.indices); });
  return routes;
}

void PathEditor::Follow(Route route, std::vector<Route>& routes) {
  const auto descend = [&](size_t index, absl::string_view rest) {
    Route deeper{route.document, route.indices, std::string(rest), ChildOf(*route.reached, index)};
    deeper.indices.push_back(index);
    if (deeper.reached != nullptr) Follow(std::move(deeper), routes);
  };
  absl::string_view rest = route.rest;
  if (route.reached->kind == Tree::Kind::kList) {
    const std::optional<size_t> index = ConsumeIndex(rest);
    if (index && *index < route.reached->items.size()) descend(*index, rest);
  } else if (route.reached->kind == Tree::Kind::kMapping && absl::ConsumePrefix(&rest, ".")) {
    const auto& by_name = IndexOf(route.reached).by_name;
    for (size_t end = 0; end <= rest.size(); ++end) {
      if (end < rest.size() && rest[end] != '.' && rest[end] != '[') continue;
      const auto member = by_name.find(rest.substr(0, end));
      if (member != by_name.end()) descend(member->second, rest.substr(end));
    }
  }
  routes.push_back(std::move(route));
}

// The one that leads furthest. Starts the profile's section, or the first document, if need be.
absl::StatusOr<PathEditor::Route> PathEditor::BestRouteOf(absl::string_view path) {
  RETURN_IF_ERROR(limits::CheckKeySize(path));
  std::vector<Route> routes = RoutesOf(WithoutQuotedSteps(path));
  if (std::ranges::none_of(routes, [](const Route& route) { return route.rest.empty(); }))
    routes = RoutesOf(path);
  const std::string condition(outline_->format == Format::kYaml ? SplitProfile(path).first : "");
  // Quarkus has keys of its own that start with a profile.
  const auto is_known = [&](const Route& route) {
    return condition.empty() || !conditions_[route.document].empty() ||
           std::ranges::any_of(route.reached->members, [](const auto& member) {
             return absl::StartsWith(member.first, "%");
           });
  };
  if (std::ranges::none_of(routes, is_known) && conditions_.size() < limits::kKeyedDocuments) {
    DocumentFor(condition, "");
    routes = RoutesOf(path);
  }
  // After `com.shop: INFO`, `com.shop.db` is another key beside it.
  std::erase_if(routes, [this](const Route& route) {
    return route.reached->kind == Tree::Kind::kScalar && absl::StartsWith(route.rest, ".") &&
           !route.indices.empty() && KeyOn(route).ends_with(StepsOn(route).back().name) &&
           absl::StrContains(StepsOn(route).back().name, '.');
  });
  if (routes.empty())
    return Error(reasons::kInvalidField, "it is not a path like db.hosts[0].port");
  return std::ranges::min(std::views::reverse(routes), {},
                          [](const Route& route) { return route.rest.size(); });
}

absl::Status PathEditor::Create(const Route& route, absl::string_view path, Tree::Ref value) {
  ASSIGN_OR_RETURN(std::vector<NewStep> steps, SplitPath(route.rest));
  RETURN_IF_ERROR(
      limits::CheckCount("levels", route.indices.size() + steps.size(), limits::kNestingDepth));
  const Tree& reached = *route.reached;
  const Tree::Kind needed = steps.front().name ? Tree::Kind::kMapping : Tree::Kind::kList;
  if (reached.kind != needed && !reached.is_null()) {
    const std::string outer = Quote(absl::StripSuffix(path, route.rest));
    return Error(reasons::kInvalidField, route.indices.empty() ? "the file" : outer,
                 needed == Tree::Kind::kList ? " is not a list" : " is a value, and not a mapping");
  }
  // Where its neighbours are written as `a.b: 1`, so is it.
  if (reached.kind == Tree::Kind::kMapping &&
      IndexOf(route.reached).dotted.contains(*steps[0].name)) {
    for (; steps.size() > 1 && steps[1].name; steps.erase(steps.begin() + 1))
      *steps[0].name += "." + *steps[1].name;
  }
  Tree::Ref* slot = &SlotAt(route);
  for (const NewStep& step : steps) {
    if (step.name) {
      slot = &SlotOfMember(*slot, StepNamed(*step.name));
      continue;
    }
    if (*slot == nullptr || (*slot)->is_null()) *slot = EmptyTree(Tree::Kind::kList);
    std::vector<Tree::Ref>& items = Own(*slot).items;
    if (step.index > items.size()) {
      return Error(reasons::kInvalidField, "the list's next item is [", items.size(), "]");
    }
    slot = step.index < items.size() ? &items[step.index] : &items.emplace_back();
  }
  *slot = std::move(value);
  return absl::OkStatus();
}

std::vector<PlacedValue::Step> PathEditor::StepsOn(const Route& route) const {
  std::vector<PlacedValue::Step> steps;
  const Tree* node = wanted_.all[route.document].get();
  for (size_t i = 0; i < route.indices.size() && node->kind == Tree::Kind::kMapping; ++i) {
    const auto& [name, value] = node->members[route.indices[i]];
    steps.push_back({name, node->quoted_keys.contains(name)});
    node = value.get();
  }
  if (steps.empty()) steps.emplace_back();
  return steps;
}

std::string PathEditor::KeyOn(const Route& route) const {
  const auto add_name = [](std::string* out, const PlacedValue::Step& step) { *out += step.name; };
  const std::string name =
      InProfile(conditions_[route.document], absl::StrJoin(StepsOn(route), ".", add_name));
  return name == kContentKey ? std::string(kOwnContentKey) : name;
}

// The last with this condition that has `first_step`, or else the first, or else a new one.
size_t PathEditor::DocumentFor(const std::string& condition, const std::string& first_step) {
  std::optional<size_t> chosen;
  for (size_t i = 0; i < conditions_.size(); ++i) {
    if (conditions_[i] == condition &&
        (!chosen || IndexOf(wanted_.all[i]).by_name.contains(first_step)))
      chosen = i;
  }
  if (chosen) return *chosen;
  // What holds for every profile comes first, or it would win over them.
  const size_t at = condition.empty() ? 0 : conditions_.size();
  wanted_.has_new_first |= at == 0 && !outline_->documents.empty();
  conditions_.insert(conditions_.begin() + static_cast<ptrdiff_t>(at), condition);
  wanted_.all.insert(wanted_.all.begin() + static_cast<ptrdiff_t>(at),
                     EmptyTree(Tree::Kind::kMapping));
  if (condition.empty()) return at;
  for (const auto& [key, value] : KeysOfCondition(condition)) {
    Tree::Ref* slot = &wanted_.all[at];
    for (const absl::string_view name : absl::StrSplit(key, '.'))
      slot = &SlotOfMember(*slot, {std::string(name)});
    *slot = TextValue(Format::kYaml, value, nullptr);
  }
  return at;
}

PathEditor::MemberIndex& PathEditor::IndexOf(const Tree::Ref& mapping) {
  MemberIndex& index = indices_[mapping.get()];
  index.mapping = mapping;
  for (size_t i = index.by_name.size(); i < mapping->members.size(); ++i) {
    const std::string& name = mapping->members[i].first;
    index.by_name.emplace(name, i);
    if (absl::StrContains(name, '.')) index.dotted.insert(name.substr(0, name.find('.')));
  }
  return index;
}

Tree& PathEditor::Own(Tree::Ref& node) {
  if (const auto owned = owned_.find(node.get()); owned != owned_.end()) return *owned->second;
  const auto copy = std::make_shared<Tree>(*node);
  node = owned_[copy.get()] = copy;
  return *copy;
}

Tree::Ref& PathEditor::SlotAt(const Route& route) {
  Tree::Ref* slot = &wanted_.all[route.document];
  for (const size_t index : route.indices) slot = &ChildOf(Own(*slot), index);
  return *slot;
}

// Makes `mapping` one, if it is anything else.
Tree::Ref& PathEditor::SlotOfMember(Tree::Ref& mapping, const PlacedValue::Step& step) {
  if (mapping == nullptr || mapping->kind != Tree::Kind::kMapping)
    mapping = EmptyTree(Tree::Kind::kMapping);
  Tree& owned = Own(mapping);
  const auto& by_name = IndexOf(mapping).by_name;
  if (const auto member = by_name.find(step.name); member != by_name.end())
    return owned.members[member->second].second;
  if (step.is_quoted && outline_->format == Format::kYaml) owned.quoted_keys.insert(step.name);
  return owned.members.emplace_back(step.name, nullptr).second;
}

// Drops what has been removed. Null for a mapping that has lost its last key.
Tree::Ref PathEditor::Compacted(const Tree::Ref& node) {
  const auto owned = owned_.find(node.get());
  if (owned == owned_.end()) return node;
  Tree& tree = *owned->second;
  for (Tree::Ref& item : tree.items) Compacted(item);
  for (auto& [name, value] : tree.members) value = Compacted(value);
  std::erase(tree.items, nullptr);
  std::erase_if(tree.members, [](const auto& member) { return member.second == nullptr; });
  return tree.kind == Tree::Kind::kMapping && tree.members.empty() ? nullptr : node;
}

void PathEditor::Compact() {
  for (const Tree::Ref& document : wanted_.all) Compacted(document);
}

}  // namespace serin
// NOLINTEND(misc-no-recursion)
