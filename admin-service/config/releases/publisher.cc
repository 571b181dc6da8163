#include "admin-service/config/releases/publisher.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/rebase.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/config/releases/warnings.h"
#include "admin-service/core/outbox.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/changelog/release_reader.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

absl::Status NoteHiddenChanges(db::Transaction& tx, const Namespace& parent,
                               const internal::v1::ServedNamespace& served, const EntryRefs& before,
                               const EntryRefs& after, v1::ReleaseOutcome& outcome) {
  if (served.branches().empty()) return absl::OkStatus();
  const std::vector<std::string> changed = KeysThatDiffer(parent.format(), before, after);
  for (const auto& branch : served.branches()) {
    ASSIGN_OR_RETURN(const Content overrides, changelog::ReadContent(tx, branch.release_uid()));
    const KeySet overridden(parent.format(), ToVector(overrides, &Entry::key));
    v1::ReleaseOutcome::Hidden hidden;
    hidden.set_branch(parent.name.WithBranch(Id(branch.id())).str());
    for (const std::string& key : changed) {
      if (overridden.Meets(key)) hidden.add_keys(key);
    }
    if (!hidden.keys().empty()) *outcome.add_hidden() = std::move(hidden);
  }
  return absl::OkStatus();
}

Effect EffectOf(const Namespace& ns, const ProposedRelease& proposal) {
  Effect effect{.kind = Effect::Kind::kRelease,
                .target = ns.name,
                .summary = "publish",
                .advice = proposal.advice};
  const ResourceName source = ResourceName::Parse(proposal.source).value_or(ResourceName());
  if (proposal.kind == v1::Release::KIND_PROMOTE) {
    effect.branch = source.WithRelease(0);
    effect.summary = "promote @" + source.branch.str();
  } else if (proposal.kind == v1::Release::KIND_ROLLBACK) {
    effect.summary = source.release == 0 ? "undo its first release"
                                         : absl::StrCat("roll back to release ", source.release);
  }
  return effect;
}

v1::Event EventFor(const Write& write, const Namespace& ns, const v1::ReleaseOutcome& outcome) {
  const v1::Release& release = outcome.release();
  v1::Event event;
  event.set_type("release.published");
  if (release.kind() == v1::Release::KIND_ROLLBACK) event.set_type("release.rolled_back");
  if (release.kind() == v1::Release::KIND_PROMOTE) event.set_type("release.promoted");
  event.set_resource(release.name());
  event.set_target(ns.name.str());
  event.set_actor(release.author());
  event.set_message(release.message().empty() ? write.clearance().reason : release.message());
  event.set_emergency(write.clearance().kind == Clearance::Kind::kEmergency);
  *event.mutable_changes() = outcome.changes();
  return event;
}

}  // namespace

absl::StatusOr<v1::ReleaseOutcome> Publisher::Release(Write& write, Namespace& ns,
                                                      const Content& released,
                                                      const ProposedRelease& proposal) const {
  RETURN_IF_ERROR(limits::CheckLength("the message", proposal.message, limits::kDescriptionBytes));
  ASSIGN_OR_RETURN(const Preview preview, Preview::Load(write.tx(), ns));
  const ReleaseViews views{preview.At(ns.current_release, released),
                           preview.With(proposal.entries)};
  const bool is_undo = proposal.undoes_latest || write.is_undo();
  bool is_advance = !is_undo;
  // One `force` overrides both a drastic change and a lock-out, so one error should name both.
  absl::Status drastic;
  std::vector<std::string> of_guards;
  if (is_advance) {
    for (const ReleaseGuard& guard : guards_) {
      absl::Status status = guard(write, {ns, proposal, views, of_guards});
      if (HasReason(status, reasons::kDrasticChange)) std::swap(status, drastic);
      RETURN_IF_ERROR(status);
    }
    // A release that reaches no client needs no approval until its branch gets rules.
    ASSIGN_OR_RETURN(is_advance, ReachesClients(write.tx(), ns));
  }
  if (is_advance) {
    write.Affects(EffectOf(ns, proposal));
  } else {
    write.Exempt(is_undo ? Exemption::kUndo : Exemption::kUnseen, ns.root().name);
  }

  v1::ReleaseOutcome outcome;
  *outcome.mutable_changes() = KeysOf(ns.format(), views.now.entries, views.next.entries);
  const std::vector<Change> changes = Compare(RefsTo(released), proposal.entries);
  ASSIGN_OR_RETURN(const auto warnings,
                   WarningsFor(write.tx(), ns, preview, views, RefsTo(released), proposal.entries));
  outcome.mutable_warnings()->Add(warnings.begin(), warnings.end());
  outcome.mutable_warnings()->Add(of_guards.begin(), of_guards.end());

  ASSIGN_OR_RETURN(*outcome.mutable_release(),
                   InsertRelease(write, ns, proposal, changes, is_advance && !proposal.is_revert));
  write.SetAuditResource(ns.name.WithRelease(ns.current_release));
  write.AuditReplacedValues(changes);
  ASSIGN_OR_RETURN(const internal::v1::ServedNamespace announced, Announce(write, ns));
  const absl::StatusOr<std::string> lockout =
      CheckLockout(write.tx(), ns, announced, is_undo || proposal.may_lock_out);
  if (!drastic.ok() && HasReason(lockout.status(), reasons::kInUse)) {
    return Error(reasons::kDrasticChange, drastic.message(), ". Also, ",
                 lockout.status().message());
  }
  RETURN_IF_ERROR(drastic);
  RETURN_IF_ERROR(lockout.status());
  if (!lockout->empty()) outcome.add_warnings(*lockout);
  RETURN_IF_ERROR(Emit(write.tx(), EventFor(write, ns, outcome)));
  if (ns.parent == nullptr) {
    RETURN_IF_ERROR(
        NoteHiddenChanges(write.tx(), ns, announced, RefsTo(released), proposal.entries, outcome));
  }
  return outcome;
}

absl::StatusOr<std::string> Publisher::CheckLockout(db::Transaction& tx, const Namespace& ns,
                                                    const internal::v1::ServedNamespace& announced,
                                                    bool force) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> clients,
                   find_locked_out_(tx, ns.root(), announced));
  if (clients.empty()) return "";
  const std::string what = absl::StrCat("the secrets in ", ns.name.target(),
                                        " lock out live clients: ", QuoteSome(clients));
  if (force) return what + "; they keep what they have until they may read them";
  return Error(reasons::kInUse, what,
               "; give them an access key, and share the secrets with any other app, or force it");
}

absl::Status Publisher::Backfill(Write& write, Namespace& ns, const ProposedRelease& proposal) {
  RETURN_IF_ERROR(limits::CheckLength("the message", proposal.message, limits::kDescriptionBytes));
  return InsertRelease(write, ns, proposal, {}, /*undoable=*/false).status();
}

absl::Status RebaseStoredDraft(Write& write, Namespace& ns, const Draft& before, const Draft& after,
                               v1::ReleaseOutcome& outcome) {
  RETURN_IF_ERROR(SaveLayout(write, ns, after));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(write.tx(), ns));
  Rebased rebased = Rebase(ns.format(), draft, before, after);
  if (!rebased.kept_edits.empty()) {
    outcome.add_warnings(absl::StrCat("the draft of ", ns.name.target(), " keeps its own edit of ",
                                      rebased.kept_edits, ", which the next publish will release"));
  }
  RETURN_IF_ERROR(StoreComposed(write.tx(), ns, rebased.draft));
  return SaveDraft(write, ns, draft, rebased.draft);
}

absl::Status CheckCurrentRelease(const Namespace& ns, int64_t expected) {
  if (expected == 0 || expected == ns.current_release) return absl::OkStatus();
  return Error(reasons::kStaleRelease, ns.name.target(), " is at release ", ns.current_release,
               ", not ", expected, "; look at its history before you try again");
}

}  // namespace serin::admin
