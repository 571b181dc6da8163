#include "admin-service/config/schemas/views.h"

#include <algorithm>
#include <map>

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/schemas/instance.h"
#include "admin-service/config/schemas/validator.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

constexpr size_t kBreachesInMessage = 5;

bool IsOverride(const Namespace& ns) { return ns.defined_by != ns.name.app; }

absl::Status AddBreaches(const Schema& schema, const Namespace& ns, const EntryRefs& served,
                         Breaches& breaches) {
  const bool is_file = ns.format() != Format::kProperties;
  const bool is_secret_file = is_file && std::ranges::any_of(served, &Entry::secret);
  const absl::StatusOr<nlohmann::json> instance = InstanceOf(served, ns.format());
  std::vector<Violation> violations;
  if (instance.ok()) {
    ASSIGN_OR_RETURN(violations, Validate(schema, *instance, !is_file));
  } else {
    violations.push_back({.rule = absl::StrCat("be unambiguous", is_secret_file ? "" : ", but ",
                                               is_secret_file ? "" : instance.status().message())});
  }
  for (const Violation& violation : violations) {
    v1::CheckDraftResponse::Violation breach;
    breach.set_target(ns.name.str());
    if (!is_secret_file) breach.set_key(violation.key);
    breach.set_rule(violation.rule);
    // A parent's fault shows in each of its branches too.
    const auto is_same = [&breach](const v1::CheckDraftResponse::Violation& other) {
      return other.key() == breach.key() && other.rule() == breach.rule();
    };
    if (breaches.size() < kMostViolations && std::ranges::none_of(breaches, is_same)) {
      breaches.push_back(std::move(breach));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ServedViews> ServedViews::In(db::Transaction& tx,
                                            const std::vector<Namespace>& roots) {
  ServedViews views;
  RETURN_IF_ERROR(views.Load(tx, roots, nullptr, {}));
  return views;
}

absl::StatusOr<ServedViews> ServedViews::With(db::Transaction& tx, const Namespace& ns,
                                              const EntryRefs& entries) {
  std::vector<Namespace> roots;
  if (ns.is_public) {
    ASSIGN_OR_RETURN(roots, FindInEveryCluster(tx, ns.definition_id, ns.environment_id));
  }
  // One override never meets another.
  std::erase_if(roots, [&ns](const Namespace& other) {
    return other.id == ns.root().id || (IsOverride(ns) && IsOverride(other));
  });
  roots.insert(roots.begin(), ns.root());
  ServedViews views;
  RETURN_IF_ERROR(views.Load(tx, roots, &ns, entries));
  return views;
}

absl::Status ServedViews::Load(db::Transaction& tx, const std::vector<Namespace>& roots,
                               const Namespace* changed, const EntryRefs& entries) {
  ASSIGN_OR_RETURN(std::vector<Namespace> all, FindPublishedBranches(tx, roots));
  if (changed != nullptr && changed->parent != nullptr && changed->current_release == 0) {
    all.push_back(*changed);
  }
  all.insert(all.begin(), roots.begin(), roots.end());
  std::map<int64_t, EntryRefs> own;
  for (const Namespace& ns : all) {
    const bool is_changed = changed != nullptr && ns.id == changed->id;
    if (is_changed) {
      own[ns.id] = entries;
    } else if (ns.current_release != 0) {
      ASSIGN_OR_RETURN(contents_.emplace_back(), LoadReleased(tx, ns));
      own[ns.id] = RefsTo(contents_.back());
    } else {
      continue;
    }
    stacks_.push_back({ns,
                       ns.parent == nullptr ? own[ns.id] : Overlay(own[ns.root().id], own[ns.id]),
                       changed == nullptr || is_changed || ns.root().id == changed->id});
  }
  return absl::OkStatus();
}

std::vector<const ServedViews::Stack*> ServedViews::StacksUnder(const Stack& stack) const {
  std::vector<const Stack*> under;
  bool has_fallback = false;
  const Id& cluster = stack.ns.name.cluster;
  for (const Stack& other : stacks_) {
    if (!IsOverride(stack.ns) || IsOverride(other.ns) ||
        other.ns.environment_id != stack.ns.environment_id) {
      continue;
    }
    const Id& theirs = other.ns.name.cluster;
    const bool is_sure = theirs == cluster || theirs == DefaultCluster();
    if (is_sure || cluster == DefaultCluster()) under.push_back(&other);
    has_fallback = has_fallback || (is_sure && other.ns.parent == nullptr);
  }
  if (!has_fallback) under.push_back(nullptr);
  return under;
}

absl::StatusOr<Breaches> ServedViews::Check(const Schema& schema) const {
  Breaches breaches;
  for (const Stack& stack : stacks_) {
    for (const Stack* under : StacksUnder(stack)) {
      if (!stack.is_in_question && (under == nullptr || !under->is_in_question)) continue;
      RETURN_IF_ERROR(AddBreaches(
          schema, stack.ns,
          under == nullptr ? stack.entries : Overlay(under->entries, stack.entries), breaches));
    }
  }
  return breaches;
}

absl::Status AsRefusal(const Breaches& breaches) {
  if (breaches.empty()) return absl::OkStatus();
  std::string text;
  for (size_t i = 0; i < std::min(breaches.size(), kBreachesInMessage); ++i) {
    const v1::CheckDraftResponse::Violation& breach = breaches[i];
    if (i > 0) text += "; ";
    if (i == 0 || breach.target() != breaches[i - 1].target()) {
      absl::StrAppend(&text, "in ",
                      ResourceName::Parse(breach.target()).value_or(ResourceName()).target(), ", ");
    }
    absl::StrAppend(&text, breach.key().empty() ? "the content" : Quote(breach.key()),
                    " breaks the schema's rule `", breach.rule(), "`");
  }
  return Error(reasons::kSchemaViolation, text,
               breaches.size() > kBreachesInMessage ? "; and there is more" : "");
}

}  // namespace serin::admin
