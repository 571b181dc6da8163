#include <algorithm>

#include "absl/strings/str_cat.h"

#include "admin-service/config/branches/promotion.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/drafts/rebase.h"
#include "admin-service/config/handlers.h"
#include "admin-service/config/releases/draft_or_release.h"
#include "admin-service/config/releases/lost_namespace.h"
#include "admin-service/config/releases/preview.h"
#include "admin-service/config/releases/warnings.h"
#include "admin-service/core/lookup.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/resolution/view.h"

namespace serin::admin {
namespace {

void SetBase(const DraftOrRelease& base, v1::DiffResponse& diff) {
  if (base.release != 0) diff.set_base(base.ns.name.WithRelease(base.release.value_or(0)).str());
}

void AddChanges(const Namespace& old_ns, const ClientView& before, const Namespace& new_ns,
                const ClientView& after, v1::DiffResponse& diff) {
  for (const Change& change : Compare(before.entries, after.entries)) {
    // Where the formats differ, a file is masked as a whole.
    const Format format = old_ns.format() == new_ns.format() ? new_ns.format() : Format::kText;
    v1::DiffResponse::Change& shown = *diff.add_changes() = Redacted(format, change);
    shown.set_old_origin(before.OriginOf(change.before, old_ns));
    shown.set_new_origin(after.OriginOf(change.after, new_ns));
  }
  if (!HasPaths(new_ns.format()) || old_ns.format() != new_ns.format()) return;
  const KeyDiff by_key(new_ns.format(), before.entries, after.entries);
  if (!by_key.is_by_key()) return;
  const KeyOrigins old_origins(before.layers);
  const KeyOrigins new_origins(after.layers);
  for (v1::DiffResponse::Change& shown : Redacted(new_ns.format(), by_key)) {
    if (shown.has_old_value())
      shown.set_old_origin(OriginOf(before.layers[old_origins.Of(shown.key())], old_ns));
    if (shown.has_new_value())
      shown.set_new_origin(OriginOf(after.layers[new_origins.Of(shown.key())], new_ns));
    *diff.add_key_changes() = std::move(shown);
  }
}

// What publishing the draft would change.
absl::Status DiffWithServed(db::Transaction& tx, const DraftOrRelease& draft,
                            v1::DiffResponse& diff) {
  const Namespace& ns = draft.ns;
  ASSIGN_OR_RETURN(Preview preview, Preview::Load(tx, ns));
  ASSIGN_OR_RETURN(const auto lost, LostNamespace::Find(tx, ns.environment_id, ns.name));
  ASSIGN_OR_RETURN(
      const DraftOrRelease base,
      lost ? lost->ServedRelease(ns, preview) : DraftOrRelease::Load(tx, ns, ns.current_release));
  const ReleaseViews views{base.ViewIn(preview), draft.ViewIn(preview)};
  SetBase(base, diff);
  AddChanges(ns, views.now, ns, views.next, diff);
  diff.set_base_view_id(ViewId(views.now.layers));
  const KeyDiff edits(ns.format(), RefsTo(base.own), RefsTo(draft.own));
  const std::vector<std::string> edited = edits.keys();
  if (HasPaths(ns.format()) && !edited.empty() && std::ranges::count(edited, kContentKey) == 0)
    diff.add_edited_keys(std::string(kContentKey));
  diff.mutable_edited_keys()->Add(edited.begin(), edited.end());
  if (lost) {
    diff.set_base_is_lost(true);
    diff.add_warnings(
        "the database has been restored, so this compares the draft with what config replicas "
        "serve; publishing it takes force");
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const auto warnings,
                   WarningsFor(tx, ns, preview, views, RefsTo(base.own), RefsTo(draft.own)));
  diff.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return absl::OkStatus();
}

// What release `number` changed when it was made.
absl::Status DiffWithPrevious(Read& read, const DraftOrRelease& release, int64_t number,
                              v1::DiffResponse& diff) {
  db::Transaction& tx = read.tx();
  const Namespace& ns = release.ns;
  constexpr absl::string_view kSql =
      "SELECT max(number) FROM releases WHERE namespace_id = $1 AND number < $2";
  ASSIGN_OR_RETURN(const int64_t earlier, QueryInt(tx, "max", kSql, {ns.id, number}));
  ASSIGN_OR_RETURN(const DraftOrRelease base, DraftOrRelease::Load(tx, ns, earlier));
  ASSIGN_OR_RETURN(const Preview preview, Preview::Load(tx, ns, number));
  SetBase(base, diff);
  // A role on a cluster shows the default one's values only while it follows them.
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  const ResourceName fallback{ns.name.app, ns.name.env, DefaultCluster(), ns.name.ns};
  const bool hides_fallback =
      base.release == 0 && !rights.Allows(v1::PERMISSION_VIEW, Scope::Of(fallback));
  AddChanges(ns, hides_fallback ? preview.With({}) : base.ViewIn(preview), ns,
             release.ViewIn(preview), diff);
  if (base.release != number - 1) {
    diff.add_warnings(
        absl::StrCat("release ", number - 1,
                     " has been pruned, so this includes the changes of earlier releases"));
  }
  return absl::OkStatus();
}

// What promoting a branch would change for its parent's clients.
absl::Status DiffWithParent(db::Transaction& tx, const DraftOrRelease& side,
                            v1::DiffResponse& diff) {
  const Namespace& ns = side.ns;
  if (ns.parent == nullptr) {
    return Error(reasons::kInvalidField, ns.name.target(), " is not a branch, so it has no parent");
  }
  ASSIGN_OR_RETURN(const Preview preview, Preview::Load(tx, ns));
  SetBase({*ns.parent, ns.parent->current_release}, diff);
  const Draft overrides = WithEntries({}, RefsTo(side.own));
  if (TextOf(ns.format(), overrides) == nullptr) {
    AddChanges(ns, preview.Without(), ns, side.ViewIn(preview), diff);
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const Promotion promotion,
                   PlanPromotion(tx, *ns.parent, WithEntries({}, preview.parent()), overrides));
  AddChanges(ns, preview.Without(), ns, preview.With(promotion.draft.entries()), diff);
  return absl::OkStatus();
}

absl::Status DiffWithNamed(db::Transaction& tx, const DraftOrRelease& side, const std::string& name,
                           v1::DiffResponse& diff) {
  ASSIGN_OR_RETURN(const DraftOrRelease base, DraftOrRelease::Named(tx, name, /*draft=*/true));
  ASSIGN_OR_RETURN(const Preview of_base, Preview::Load(tx, base.ns));
  ASSIGN_OR_RETURN(const Preview of_side, Preview::Load(tx, side.ns));
  SetBase(base, diff);
  AddChanges(base.ns, base.ViewIn(of_base), side.ns, side.ViewIn(of_side), diff);
  return absl::OkStatus();
}

absl::StatusOr<v1::DiffResponse> Diff(Read& read, const v1::DiffRequest& request) {
  if (request.against_parent() && !request.base().empty()) {
    return Error(reasons::kInvalidField, "give either `base` or `against_parent`");
  }
  db::Transaction& tx = read.tx();
  ASSIGN_OR_RETURN(const DraftOrRelease side,
                   DraftOrRelease::Named(tx, request.name(), /*draft=*/true));
  v1::DiffResponse diff;
  diff.set_format(ToProto(side.ns.format()));
  if (!side.release) diff.set_etag(side.ns.draft_etag);
  if (request.against_parent()) {
    RETURN_IF_ERROR(DiffWithParent(tx, side, diff));
  } else if (!request.base().empty()) {
    RETURN_IF_ERROR(DiffWithNamed(tx, side, request.base(), diff));
  } else if (side.release) {
    RETURN_IF_ERROR(DiffWithPrevious(read, side, *side.release, diff));
  } else {
    RETURN_IF_ERROR(DiffWithServed(tx, side, diff));
  }
  return diff;
}

}  // namespace

void AddDiffHandler(Router& router) { router.Add(Diff); }

}  // namespace serin::admin
