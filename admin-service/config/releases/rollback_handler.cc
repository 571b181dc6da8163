#include <any>

#include "admin-service/config/catalog/replica_store.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/rebase.h"
#include "admin-service/config/handlers.h"
#include "admin-service/config/releases/preview.h"
#include "admin-service/config/releases/warnings.h"
#include "admin-service/config/strategies/gradual.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "common/model/resolution/directory.h"

namespace serin::admin {
namespace {

absl::StatusOr<ReleaseRecord> ReleaseToRestore(db::Transaction& tx, const Namespace& ns,
                                               int64_t asked_for) {
  if (asked_for < 0) return Error(reasons::kInvalidField, "release numbers start at 1");
  if (ns.current_release == 0) {
    return Error(reasons::kNoEarlierRelease, ns.name.target(), " has no release to roll back");
  }
  if (asked_for == ns.current_release) {
    return Error(reasons::kNoEarlierRelease, ns.name.target(), " is already at release ",
                 asked_for);
  }
  if (asked_for != 0) return FindRelease(tx, ns, asked_for);
  ASSIGN_OR_RETURN(const ReleaseRecord current, FindRelease(tx, ns, ns.current_release));
  if (current.undo_to == 0) {
    return Error(
        reasons::kNoEarlierRelease, ns.name.target(),
        " has the content of its first release, so there is nothing earlier to go back to; ",
        FirstReleaseUndoAdvice(ns));
  }
  absl::StatusOr<ReleaseRecord> earlier = FindRelease(tx, ns, current.undo_to);
  if (!absl::IsNotFound(earlier.status())) return earlier;
  return Error(
      reasons::kNoEarlierRelease, "what ", ns.name.target(), " had before this ",
      current.undo_to == kUnknownRelease ? "is not known after a restore" : "has been pruned",
      "; see its history, and name the release to go back to");
}

// A line that stays in the draft would go out again with the next publish, and in a text nobody
// could tell it from the edits around it.
absl::Status CheckDraftCanFollow(db::Transaction& tx, const Namespace& ns, const Draft& before,
                                 const Draft& after) {
  if (ns.format() == Format::kProperties || HasPaths(ns.format())) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(tx, ns));
  const std::string conflicts = Rebase(ns.format(), draft, before, after).kept_edits;
  if (conflicts.empty()) return absl::OkStatus();
  return Error(
      reasons::kUnpublishedChanges, "the draft of ", ns.name.target(), " has its own edit of ",
      conflicts,
      ", which the rollback changes too; discard the draft, or force it to keep that edit");
}

absl::Status FollowRollback(Write& write, Namespace& ns, const Draft& before, const Draft& after,
                            const v1::RollbackRequest& request, v1::ReleaseOutcome& outcome) {
  if (request.keep_draft()) return SaveLayout(write, ns, after);
  if (!request.force() && write.actor().rollout.empty())
    RETURN_IF_ERROR(CheckDraftCanFollow(write.tx(), ns, before, after));
  return RebaseStoredDraft(write, ns, before, after, outcome);
}

// Whether going back from `current` to the release before it waits for no guard.
absl::StatusOr<bool> CanUndoAtOnce(db::Transaction& tx, const Namespace& ns,
                                   const ReleaseRecord& current) {
  if (!current.undoable) return false;
  return IsInUndoWindow(tx, ns.name.env, rpc::FromProto(current.release.create_time()));
}

// Gives the clients the values that they had from `fallback`, or else from the public namespace
// alone.
absl::StatusOr<v1::ReleaseOutcome> UndoFirstRelease(Write& write, const Publisher& publisher,
                                                    Namespace& ns,
                                                    const std::optional<Namespace>& fallback,
                                                    const v1::RollbackRequest& request) {
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, ns));
  ASSIGN_OR_RETURN(const Draft before, LoadAsDraft(tx, ns, ns.current_release, released));
  Draft after;
  if (fallback) {
    ASSIGN_OR_RETURN(const Content followed, LoadReleased(tx, *fallback));
    ASSIGN_OR_RETURN(after, LoadAsDraft(tx, *fallback, fallback->current_release, followed));
  }
  ASSIGN_OR_RETURN(const ReleaseRecord current, FindRelease(tx, ns, ns.current_release));
  ASSIGN_OR_RETURN(const bool at_once, CanUndoAtOnce(tx, ns, current));
  const ProposedRelease proposal{.kind = v1::Release::KIND_ROLLBACK,
                                 .entries = after.entries(),
                                 .message = request.message(),
                                 .force = true,
                                 .may_lock_out = request.force(),
                                 .undoes_latest = at_once};
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, publisher.Release(write, ns, released, proposal));
  RETURN_IF_ERROR(FollowRollback(write, ns, before, after, request, outcome));
  if (fallback) {
    outcome.add_warnings(
        absl::StrCat(ns.name.target(), " has the default cluster's values again, but ",
                     "does not follow its later releases; ", FirstReleaseUndoAdvice(ns)));
  }
  return outcome;
}

// Advice for a rollback that is refused until it has approvals, or a freeze has ended.
std::string ImmediateUndoAdvice(const Namespace& ns, const ReleaseRecord& current, bool at_once) {
  const std::string subject = ns.name.target() + " can go back at once";
  if (at_once) return absl::StrCat(subject, " only to release ", ns.current_release - 1);
  if (current.undoable && ns.parent == nullptr) {
    return absl::StrCat("release ", ns.current_release, " is older than the undo window");
  }
  return ns.parent == nullptr ? "" : subject + " only by losing its rules, or being abandoned";
}

absl::StatusOr<v1::ReleaseOutcome> RollBackOne(Write& write, const Publisher& publisher,
                                               Namespace& ns, const v1::RollbackRequest& request) {
  db::Transaction& tx = write.tx();
  if (ns.current_release == 1 && ns.parent == nullptr && request.to_release() == 0) {
    ASSIGN_OR_RETURN(const std::optional<Namespace> fallback, FindFallback(tx, ns));
    ASSIGN_OR_RETURN(const ReleaseRecord first, FindRelease(tx, ns, 1));
    if (first.undo_to == 0 && (fallback || ns.is_override())) {
      return UndoFirstRelease(write, publisher, ns, fallback, request);
    }
  }
  ASSIGN_OR_RETURN(const ReleaseRecord earlier, ReleaseToRestore(tx, ns, request.to_release()));
  ASSIGN_OR_RETURN(const ReleaseRecord current, FindRelease(tx, ns, ns.current_release));
  ASSIGN_OR_RETURN(const Content restored, LoadRelease(tx, ns, earlier.release.number()));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, ns));
  ASSIGN_OR_RETURN(const Draft before, LoadAsDraft(tx, ns, ns.current_release, released));
  ASSIGN_OR_RETURN(const Draft after, LoadAsDraft(tx, ns, earlier.release.number(), restored));
  ASSIGN_OR_RETURN(const bool at_once, CanUndoAtOnce(tx, ns, current));
  const bool is_undo = current.undoable && earlier.release.number() == ns.current_release - 1;

  // Taking over the restored release's `undo_to` is what makes repeated rollbacks walk back.
  const ProposedRelease proposal{.kind = v1::Release::KIND_ROLLBACK,
                                 .entries = RefsTo(restored),
                                 .message = request.message(),
                                 .source = earlier.release.name(),
                                 .undo_to = earlier.undo_to,
                                 .force = request.force() || is_undo,
                                 .may_lock_out = request.force(),
                                 .batch = request.to_release() == 0 ? earlier.release.batch() : "",
                                 .undoes_latest = is_undo && at_once,
                                 .advice = ImmediateUndoAdvice(ns, current, at_once)};
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, publisher.Release(write, ns, released, proposal));
  RETURN_IF_ERROR(FollowRollback(write, ns, before, after, request, outcome));
  return outcome;
}

// The other namespaces that were published with what `ns` has now, and whether each still has it.
absl::StatusOr<std::vector<BatchMember>> BatchMembersToRollBack(
    db::Transaction& tx, const Namespace& ns, const v1::RollbackRequest& request) {
  if (request.alone() || request.to_release() != 0) return std::vector<BatchMember>();
  return FindBatchMembers(tx, ns);
}

absl::Status RollBackBatchMember(Write& write, const Publisher& publisher,
                                 const BatchMember& member, const v1::RollbackRequest& request,
                                 v1::ReleaseOutcome& outcome) {
  const std::string context = member.name.target() + " was published together with it";
  if (!member.is_current) {
    outcome.add_warnings(context + ", but has changed since, and stays as it is");
    return absl::OkStatus();
  }
  write.BeginAuditRow();
  RETURN_IF_ERROR(Prefixed(context, RequirePermission(write, v1::PERMISSION_RELEASE, member.name)));
  absl::StatusOr<Namespace> ns = LockNamespace(write, member.name);
  RETURN_IF_ERROR(Prefixed(context, ns.status()));
  const absl::StatusOr<v1::ReleaseOutcome> undone = RollBackOne(write, publisher, *ns, request);
  if (HasReason(undone.status(), reasons::kNoEarlierRelease)) {
    outcome.add_warnings(context + ", but has no earlier release, and stays as it is");
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(Prefixed(context, undone.status()));
  *outcome.add_others() = *undone;
  return absl::OkStatus();
}

// Two people who answer one incident mean the same rollback, so the second is refused. `first_seen`
// is the release that `ns` was at before this call waited for its lock.
absl::Status CheckNoOverlap(db::Transaction& tx, const Namespace& ns, int64_t first_seen,
                            const v1::RollbackRequest& request) {
  if (request.to_release() != 0 || request.from_release() != 0 || ns.current_release == 0) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const ReleaseRecord current, FindRelease(tx, ns, ns.current_release));
  if (current.release.kind() != v1::Release::KIND_ROLLBACK) return absl::OkStatus();
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  const absl::Time asked = now - rpc::FromProto(request.age()) - tx.delay();
  if (first_seen == ns.current_release && rpc::FromProto(current.release.create_time()) <= asked) {
    return absl::OkStatus();
  }
  return Error(reasons::kStaleRelease, current.release.author(), " has just rolled ",
               ns.name.target(), " back, so it stays at release ", ns.current_release,
               "; roll back again if it should go further");
}

// During a gradual publish, a bare rollback would undo the change before it, and let that one go
// on.
absl::Status CheckLastPublishIsOut(db::Transaction& tx, const Namespace& ns,
                                   const v1::RollbackRequest& request) {
  if (request.to_release() != 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string under_way, DescribeGradualPublish(tx, ns));
  if (under_way.empty()) return absl::OkStatus();
  return Error(reasons::kRolloutInProgress, under_way, ", or name the release to go back to");
}

absl::StatusOr<v1::ReleaseOutcome> Rollback(Write& write, const v1::RollbackRequest& request,
                                            const Publisher& publisher) {
  ASSIGN_OR_RETURN(Namespace ns, FindNamespace(write.tx(), request.name()));
  ASSIGN_OR_RETURN(std::vector<BatchMember> members,
                   BatchMembersToRollBack(write.tx(), ns, request));
  if (!members.empty()) {
    std::vector<ResourceName> names{ns.name};
    for (const BatchMember& member : members) names.push_back(member.name);
    RETURN_IF_ERROR(LockInOrder(write, names));
  }
  // Memoised, since the transaction runs again after a long wait for a lock.
  std::any& first_seen = write.tx().Memo("first seen of " + ns.name.key());
  if (!first_seen.has_value()) first_seen = ns.current_release;
  ASSIGN_OR_RETURN(ns, LockNamespace(write, request.name()));
  // Checked first, since a restored database's history may not show what to go back to.
  const std::string key = Directory::Key(ns.name.app, ns.name.cluster, ns.name.ns);
  RETURN_IF_ERROR(
      CheckNothingIsLost(write.tx(), {ns.environment_id, {changelog::kReleases}, {key}}));
  RETURN_IF_ERROR(CheckNoOverlap(write.tx(), ns, std::any_cast<int64_t>(first_seen), request));
  RETURN_IF_ERROR(CheckCurrentRelease(ns, request.from_release()));
  RETURN_IF_ERROR(CheckLastPublishIsOut(write.tx(), ns, request));
  // Read again, now that they are locked.
  ASSIGN_OR_RETURN(members, BatchMembersToRollBack(write.tx(), ns, request));
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, RollBackOne(write, publisher, ns, request));
  for (const BatchMember& member : members) {
    RETURN_IF_ERROR(RollBackBatchMember(write, publisher, member, request, outcome));
  }
  ASSIGN_OR_RETURN(const auto stalled, WarnOfStalledReplicas(write.tx(), ns.name.env));
  outcome.mutable_warnings()->Add(stalled.begin(), stalled.end());
  return outcome;
}

}  // namespace

void AddRollbackHandler(Router& router, const Publisher& publisher) {
  router.Add(Rollback, publisher);
}

}  // namespace serin::admin
