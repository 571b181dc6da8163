#include "admin-service/config/schemas/views.h"

#include <algorithm>

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/schemas/instance.h"
#include "admin-service/config/schemas/validator.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

constexpr size_t kBreachesInMessage = 5;

absl::Status AddBreaches(const Schema& schema, const Namespace& ns, const EntryRefs& served,
                         const std::string& when, const absl::StatusOr<nlohmann::json>& instance,
                         Breaches& breaches) {
  const bool is_file = ns.format() != Format::kProperties;
  const bool is_secret_file = is_file && std::ranges::any_of(served, &Entry::is_wholly_secret);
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
    if (!is_secret_file) breach.set_when(when);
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
    return other.id == ns.root().id || (ns.is_override() && other.is_override());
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
  for (const Namespace& ns : all) {
    const bool is_changed = changed != nullptr && ns.id == changed->id;
    if (!is_changed && ns.current_release == 0) continue;
    ASSIGN_OR_RETURN(Content content, is_changed ? CopyOf(entries) : LoadReleased(tx, ns));
    const Published& added = published_.emplace_back(
        Published{ns, TrialRelease(ns, 0, std::move(content)),
                  changed == nullptr || is_changed || ns.root().id == changed->id});
    if (ns.parent == nullptr) roots_[ns.id] = added.release;
    if (!ns.is_override()) owners_.push_back(added);
  }
  return absl::OkStatus();
}

std::optional<ClientView> ServedViews::ViewOf(const Published& own, const Published* under) const {
  TrialDirectory directory;
  const auto put = [&](const Published& one) {
    const auto root = roots_.find(one.ns.root().id);
    if (root != roots_.end()) directory.Put(one.ns.root(), root->second);
    directory.Put(one.ns, one.release);
  };
  put(own);
  if (!own.ns.is_override()) return directory.Serve(own.ns, own.ns.name.cluster);

  for (const Published& owner : owners_) {
    if (owner.ns.parent == nullptr && owner.ns.environment_id == own.ns.environment_id) put(owner);
  }
  if (under != nullptr) put(*under);
  // An override in the default cluster also reaches clients of the owner's other clusters.
  const bool is_anywhere = under != nullptr && own.ns.name.cluster == DefaultCluster();
  ClientView view = directory.Serve(own.ns, (is_anywhere ? under->ns : own.ns).name.cluster);
  const Release* top_public = nullptr;
  for (const Layer& layer : view.layers) {
    if (layer.is_public) top_public = layer.current.release.get();
  }
  if (top_public != (under == nullptr ? nullptr : under->release.get())) return std::nullopt;
  return view;
}

absl::StatusOr<Breaches> ServedViews::Check(const Schema& schema) const {
  Breaches breaches;
  for (const Published& own : published_) {
    std::vector<const Published*> candidates{nullptr};
    for (size_t i = 0; own.ns.is_override() && i < owners_.size(); ++i) {
      if (owners_[i].ns.environment_id == own.ns.environment_id) candidates.push_back(&owners_[i]);
    }
    for (const Published* under : candidates) {
      if (!own.is_in_question && (under == nullptr || !under->is_in_question)) continue;
      const std::optional<ClientView> view = ViewOf(own, under);
      if (!view) continue;
      RETURN_IF_ERROR(VisitInstances(
          view->entries, own.ns.format(), [&](const std::string& when, const auto& instance) {
            return AddBreaches(schema, own.ns, view->entries, when, instance, breaches);
          }));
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
                    " breaks the schema's rule `", breach.rule(), "`",
                    breach.when().empty() ? "" : " ", breach.when());
  }
  return Error(reasons::kSchemaViolation, text,
               breaches.size() > kBreachesInMessage ? "; and there is more" : "");
}

}  // namespace serin::admin
