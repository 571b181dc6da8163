#include "admin-service/rollout/stages/last_watch.h"

#include <algorithm>

#include "admin-service/config/branches/promote.h"
#include "admin-service/config/releases/release_store.h"
#include "admin-service/core/conventions.h"
#include "admin-service/rollout/stages/client_watch.h"
#include "common/base/macros.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

using Promotion = internal::v1::WatchMemory::Promotion;

absl::StatusOr<bool> WasRolledBack(db::Transaction& tx, const Namespace& parent,
                                   const Promotion& promotion) {
  if (parent.current_release == promotion.release()) return false;
  // A restore can take the release away.
  if (parent.current_release < promotion.release()) return true;
  ASSIGN_OR_RETURN(const ReleaseRecord current, FindRelease(tx, parent, parent.current_release));
  const auto source = ResourceName::Parse(current.release.source());
  return current.release.kind() == v1::Release::KIND_ROLLBACK && source.ok() &&
         source->release < promotion.release();
}

absl::StatusOr<Progress> TakeBack(StageContext& context, const Publisher& publisher,
                                  const Promotion& promotion, const std::string& why) {
  context.write().MarkAsUndo();
  ASSIGN_OR_RETURN(Namespace parent,
                   LockNamespace(context.write(), context.run().target.Namespace()));
  if (parent.current_release != promotion.release()) {
    return Progress::Failed(absl::StrCat(why, "; release ", promotion.release(),
                                         " is not undone, since release ", parent.current_release,
                                         " has followed it"));
  }
  if (promotion.release() == 1) {
    return Progress::Failed(why + "; release 1 is not undone, since there is none to go back to");
  }
  RETURN_IF_ERROR(UndoPromotion(context.write(), publisher, parent, promotion.release(),
                                Describe(context.run().name) + " rolled back",
                                context.run().owns_branch)
                      .status());
  Progress undone =
      Progress::Failed(absl::StrCat(why, "; taken out again by release ", parent.current_release));
  undone.has_undone = true;
  return undone;
}

}  // namespace

absl::StatusOr<Progress> WatchPromotion(StageContext& context, const Publisher& publisher,
                                        verdict::Criteria criteria, absl::Duration interval,
                                        internal::v1::HealthGateMemory& memory) {
  db::Transaction& tx = context.read().tx();
  ASSIGN_OR_RETURN(const internal::v1::WatchMemory* watch, context.LoadWatch());
  const Promotion promotion = watch->promotion();
  ASSIGN_OR_RETURN(const Namespace parent, FindNamespace(tx, context.run().target.Namespace()));
  if (parent.id != promotion.parent_id()) return NotFound(parent.name);
  ASSIGN_OR_RETURN(const bool was_rolled_back, WasRolledBack(tx, parent, promotion));
  if (was_rolled_back) return Progress::Done("the promotion has been rolled back");

  criteria.gates.clear();
  criteria.hold_timeout = absl::InfiniteDuration();
  const absl::Duration watched = context.now() - absl::FromUnixMillis(promotion.time_ms());
  const absl::Duration bake = std::max(criteria.bake, absl::Milliseconds(watch->bake_ms()));
  // What happens long afterwards, as when Serin itself was down meanwhile, is not the change's
  // doing.
  if (watched > 2 * bake + absl::Seconds(10))
    return Progress::Done("the time to watch it has passed");
  ASSIGN_OR_RETURN(ClientLook look, LookAfterPromotion(context, parent, criteria, interval));
  look.situation.elapsed = context.elapsed();
  v1::Verdict verdict = verdict::JudgeMeanwhile(criteria, look.situation, memory);
  *verdict.mutable_bake() = rpc::ToProto(bake);
  *verdict.mutable_baked() = rpc::ToProto(std::min(watched, bake));

  Progress progress = Progress::Waiting(verdict.message(), look.poll_after);
  if (verdict.outcome() == v1::Verdict::OUTCOME_FAILED) {
    progress = Progress::Failed(verdict.message());
    if (context.has_succeeded()) {
      ASSIGN_OR_RETURN(progress, TakeBack(context, publisher, promotion, verdict.message()));
    }
  } else if (watched >= bake && verdict.outcome() == v1::Verdict::OUTCOME_HEALTHY) {
    verdict.set_outcome(v1::Verdict::OUTCOME_PASSED);
    progress = Progress::Done(
        absl::StrCat("no harm found in the ", absl::FormatDuration(bake), " after the promotion"));
    verdict.set_message(progress.message);
  }
  progress.verdict = std::move(verdict);
  return progress;
}

}  // namespace serin::admin
