#include "admin-service/calls/conventions.h"
#include "admin-service/drafts/draft_store.h"
#include "admin-service/drafts/layout_store.h"
#include "admin-service/releases/handlers.h"
#include "admin-service/releases/warnings.h"
#include "common/model/limits.h"
#include "common/status/error.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::ReleaseOutcome> NothingToPublish(Write& write, const Namespace& ns) {
  ASSIGN_OR_RETURN(const ReleaseRecord current, FindRelease(write.tx(), ns, ns.current_release));
  ASSIGN_OR_RETURN(const changelog::Head head,
                   changelog::ReadHead(write.tx(), ns.name.env, changelog::Stream::kConfig));
  v1::ReleaseOutcome outcome;
  *outcome.mutable_release() = current.release;
  outcome.set_unchanged(true);
  outcome.set_revision(head.revision);
  return outcome;
}

absl::StatusOr<v1::ReleaseOutcome> Publish(Write& write, const v1::PublishRequest& request,
                                           const Publisher& publisher) {
  ASSIGN_OR_RETURN(Namespace ns, LockNamespace(write, request.name()));
  RETURN_IF_ERROR(CheckEtag(request.etag(), ns.draft_etag, "the draft of " + ns.name.target()));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(write.tx(), ns));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(write.tx(), ns));
  if (ns.current_release != 0 && Compare(RefsTo(released), draft.entries()).empty()) {
    // It makes no release, but goes into the audit trail.
    RETURN_IF_ERROR(
        limits::CheckLength("the message", request.message(), limits::kDescriptionBytes));
    RETURN_IF_ERROR(SaveLayout(write, ns, draft));
    return NothingToPublish(write, ns);
  }
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome, publisher.Release(write, ns, released,
                                                                 {.kind = v1::Release::KIND_PUBLISH,
                                                                  .entries = draft.entries(),
                                                                  .message = request.message(),
                                                                  .undo_to = ns.current_release}));
  RETURN_IF_ERROR(SaveLayout(write, ns, draft));
  return outcome;
}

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
        WayBackFromFirstRelease(ns));
  }
  return FindRelease(tx, ns, current.undo_to);
}

absl::StatusOr<v1::ReleaseOutcome> Rollback(Write& write, const v1::RollbackRequest& request,
                                            const Publisher& publisher) {
  ASSIGN_OR_RETURN(Namespace ns, LockNamespace(write, request.name()));
  RETURN_IF_ERROR(CheckCurrentRelease(ns, request.from_release()));
  ASSIGN_OR_RETURN(const ReleaseRecord earlier,
                   ReleaseToRestore(write.tx(), ns, request.to_release()));
  ASSIGN_OR_RETURN(const Content restored, LoadRelease(write.tx(), ns, earlier.release.number()));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(write.tx(), ns));
  ASSIGN_OR_RETURN(const Draft before, LoadAsDraft(write.tx(), ns, ns.current_release, released));
  ASSIGN_OR_RETURN(const Draft after,
                   LoadAsDraft(write.tx(), ns, earlier.release.number(), restored));
  // Taking over the restored release's `undo_to` is what makes repeated rollbacks walk back.
  ASSIGN_OR_RETURN(v1::ReleaseOutcome outcome,
                   publisher.Release(write, ns, released,
                                     {.kind = v1::Release::KIND_ROLLBACK,
                                      .entries = RefsTo(restored),
                                      .message = request.message(),
                                      .source = earlier.release.name(),
                                      .undo_to = earlier.undo_to}));
  RETURN_IF_ERROR(CarryIntoDraft(write, ns, before, after, outcome));
  return outcome;
}

}  // namespace

void AddPublishHandlers(Router& router, const Publisher& publisher) {
  router.Add(Publish, publisher);
  router.Add(Rollback, publisher);
}

}  // namespace serin::admin
