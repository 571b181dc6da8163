#include "admin-service/config/branches/promote.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include "admin-service/core/conventions.h"
#include "admin-service/gates/observe_clients.h"
#include "admin-service/rollout/pipelines/run_branch.h"
#include "admin-service/rollout/stages/kinds.h"
#include "admin-service/verdict/member.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

std::string WithWarnings(absl::string_view what, const v1::ReleaseOutcome& outcome) {
  return absl::StrCat(what, outcome.warnings().empty() ? "" : "; ",
                      absl::StrJoin(outcome.warnings(), "; "));
}

// How much longer the watch needs to notice a polling client that died just before this stage. A
// gate that has just passed has seen to that.
absl::StatusOr<absl::Duration> TimeToNoticeLosses(StageContext& context) {
  constexpr absl::Duration kJustNow = absl::Seconds(3);
  const absl::Duration left = verdict::kPollNotice - context.elapsed();
  ASSIGN_OR_RETURN(const internal::v1::WatchMemory* watch, context.LoadWatch());
  const absl::Time began = context.now() - context.elapsed();
  if (left <= absl::ZeroDuration() || began - absl::FromUnixMillis(watch->passed_ms()) < kJustNow)
    return absl::ZeroDuration();
  ASSIGN_OR_RETURN(const Namespace branch, FindRunBranch(context));
  ASSIGN_OR_RETURN(const auto observations,
                   ObserveClients(context.read().tx(), branch, began - kJustNow));
  const auto polls = [](const Observation& one) {
    return one.has_change && one.counts && !one.streams;
  };
  return std::ranges::any_of(observations, polls) ? left : absl::ZeroDuration();
}

// Promotes the branch. Its undo takes the promoted values out of the parent again.
class PromoteStage final : public Stage {
 public:
  PromoteStage(FieldReader& fields, const Publisher& publisher)
      : publisher_(publisher), message_(fields.Text("message")), force_(fields.Flag("force")) {}

  BranchUse branch_use() const override { return BranchUse::kEndsIt; }
  std::optional<v1::Rule> client_rule() const override { return RuleForEveryone(); }
  bool is_forced() const override { return force_; }
  bool needs_last_watch() const override { return true; }

  // A conflict is better found now than after the last bake.
  absl::Status CheckStart(Read& read, const PipelineRun& run) const override {
    ASSIGN_OR_RETURN(const Namespace branch, BranchToStartOn(read, run));
    return force_ ? absl::OkStatus() : CheckPromoteConflicts(read.tx(), branch);
  }

  absl::Status CheckAhead(StageContext& context) const override {
    ASSIGN_OR_RETURN(const Namespace branch, FindRunBranch(context));
    return force_ ? absl::OkStatus() : CheckPromoteConflicts(context.read().tx(), branch);
  }

  absl::StatusOr<Progress> Tick(StageContext& context) const override {
    ASSIGN_OR_RETURN(const absl::Duration left, TimeToNoticeLosses(context));
    if (left > absl::ZeroDuration())
      return Progress::Waiting("making sure that its clients are still there", left);
    ASSIGN_OR_RETURN(const Namespace branch, LockRunBranch(context));
    const std::string message = message_.empty() ? Describe(context.run().name) : message_;
    ASSIGN_OR_RETURN(const v1::ReleaseOutcome outcome,
                     Promote(context.write(), publisher_, branch, message, force_));
    context.memory() = absl::StrCat(outcome.release().number());
    ASSIGN_OR_RETURN(internal::v1::WatchMemory * watch, context.LoadWatch());
    internal::v1::WatchMemory::Promotion& promotion = *watch->mutable_promotion();
    promotion.set_parent_id(branch.root().id);
    promotion.set_release(outcome.release().number());
    promotion.set_time_ms(absl::ToUnixMillis(context.now()));
    return Progress::Done(WithWarnings("promoted as release " + context.memory(), outcome));
  }

  bool can_undo() const override { return true; }
  absl::StatusOr<Progress> Undo(StageContext& context) const override {
    int64_t promotion = 0;
    if (!absl::SimpleAtoi(context.memory(), &promotion)) {
      return Progress::Done("it had not promoted");
    }
    const absl::Status found = FindRunBranch(context).status();
    if (absl::IsNotFound(found)) return Progress::Done(std::string(found.message()));
    RETURN_IF_ERROR(found);
    ASSIGN_OR_RETURN(Namespace parent,
                     LockNamespace(context.write(), context.run().target.Namespace()));
    ASSIGN_OR_RETURN(
        const v1::ReleaseOutcome outcome,
        UndoPromotion(context.write(), publisher_, parent, promotion,
                      Describe(context.run().name) + " rolled back", context.run().owns_branch));
    return Progress::Done(WithWarnings(
        outcome.unchanged() ? "the parent no longer has the promoted values"
                            : absl::StrCat("taken out again by release ", parent.current_release),
        outcome));
  }

 private:
  const Publisher& publisher_;
  std::string message_;
  bool force_;
};

}  // namespace

StageKind PromoteKind(const Publisher& publisher) {
  return {"promote", {}, [&publisher](FieldReader& fields) {
            return std::make_unique<PromoteStage>(fields, publisher);
          }};
}

}  // namespace serin::admin
