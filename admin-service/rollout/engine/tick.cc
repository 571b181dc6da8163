#include "admin-service/rollout/engine/tick.h"

#include <string>
#include <utility>

#include "admin-service/identity/caller_rights.h"
#include "admin-service/rollout/engine/pinning.h"
#include "admin-service/rollout/engine/watch_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

class Context final : public StageContext {
 public:
  Context(db::Transaction& tx, RolloutRecord& record, const TickId& tick,
          const OutboundCalls& calls)
      : record_(record),
        tick_(tick),
        calls_(calls),
        write_(tx, StarterOf(record),
               absl::StrCat("rollout.", tick.is_watch() ? "watch" : shown().kind(),
                            tick.undo ? ".undo" : ""),
               record.run.target.str()) {
    if (tick.undo) write_.MarkAsUndo();
  }

  // A freeze holds up a stage's first change, but not one that is half made, nor a health gate.
  void SetClearance(bool is_first_change) {
    const internal::v1::StoredRollout& stored = record_.state.stored();
    Clearance clearance{is_first_change ? Clearance::Kind::kApproved : Clearance::Kind::kUnderWay,
                        stored.change_request()};
    if (stored.emergency()) clearance.kind = Clearance::Kind::kEmergency;
    write_.set_clearance(std::move(clearance));
  }

  const PipelineRun& run() const override { return record_.run; }
  Read& read() override { return write_; }
  Write& write() override {
    result_.wrote = true;
    return write_;
  }
  absl::Time now() const override { return record_.state.now(); }
  absl::Duration elapsed() const override { return record_.state.Elapsed(tick_.stage); }
  absl::Time unjudged_since() const override {
    const int64_t micros = record_.state.stored().unjudged_since_micros();
    return micros == 0 ? now() : absl::FromUnixMicros(micros);
  }
  std::optional<absl::Time> start_time() const override {
    const std::optional<int> stage = tick_.is_watch() ? record_.state.WatchingGate() : tick_.stage;
    if (!stage || !record_.state.rollout().stages(*stage).has_start_time()) return std::nullopt;
    return rpc::FromProto(record_.state.rollout().stages(*stage).start_time());
  }
  bool has_succeeded() const override { return record_.state.ended(); }
  absl::StatusOr<internal::v1::WatchMemory*> LoadWatch() override {
    if (!watch_) {
      ASSIGN_OR_RETURN(watch_, StoredWatch::Load(write_.tx(), record_.id));
    }
    return &watch_->memory();
  }
  absl::StatusOr<v1::Gate> PinnedGate(const Id& id) override {
    return FindPinnedGate(write_.tx(), run(), record_.state.rollout(), id);
  }
  std::string& memory() override { return record_.state.memory(tick_.stage); }
  const v1::Rollout::Judgment* judgment() const override {
    return !tick_.is_watch() && shown().has_judgment() ? &shown().judgment() : nullptr;
  }
  std::string idempotency_key() const override {
    return absl::StrCat(record_.state.stored().uid(), "-", tick_.stage + 1,
                        tick_.undo ? "-undo" : "");
  }

  const absl::StatusOr<outbound::Answer>* Ask(const std::string& key,
                                              outbound::Request request) override {
    const std::string full_key = absl::StrCat(tick_.undo ? "undo " : "step ", key);
    const auto* answer = calls_.AnswerTo(tick_.stage, full_key);
    if (answer == nullptr) result_.wanted.emplace(full_key, std::move(request));
    return answer;
  }

  absl::StatusOr<TickResult> Finish(const Progress& progress) && {
    if (result_.wrote) {
      // Names and numbers have nothing that JSON would escape.
      RETURN_IF_ERROR(write_
                          .Finish(absl::StrCat(R"({"rollout":")", run().name.str(),
                                               R"(","stageNumber":)", tick_.stage + 1, "}"))
                          .status());
    }
    if (watch_) RETURN_IF_ERROR(watch_->Save(write_.tx()));
    record_.state.Record(tick_, progress, result_.wrote);
    result_.poll_after = progress.poll_after;
    if (progress.kind != Progress::Kind::kWaiting) result_.wanted.clear();
    return std::move(result_);
  }

 private:
  const v1::Rollout::Stage& shown() const { return record_.state.rollout().stages(tick_.stage); }

  RolloutRecord& record_;
  const TickId tick_;
  const OutboundCalls& calls_;
  Write write_;
  TickResult result_;
  std::optional<StoredWatch> watch_;
};

absl::Status CheckStagesAhead(const Plan& plan, const v1::Rollout& rollout, Context& context) {
  for (int i = 0; i < rollout.stages_size(); ++i) {
    const PlannedStage& ahead = plan.stages.at(i);
    if (rollout.stages(i).status() == v1::Rollout::STATUS_NOT_STARTED &&
        ahead.on_failure == internal::v1::ON_FAILURE_HALT) {
      RETURN_IF_ERROR(Prefixed(ahead.Describe() + " would fail", ahead.stage->CheckAhead(context)));
    }
  }
  return absl::OkStatus();
}

// It needs no rights: it only keeps what a stage has set, or takes that back.
absl::StatusOr<TickResult> RunWatch(const RolloutState& state, const Plan& plan, Context& context) {
  const std::optional<int> gate = state.WatchingGate();
  const Stage* watcher = gate ? plan.stages.at(*gate).stage.get() : plan.default_gate.get();
  context.SetClearance(/*is_first_change=*/false);
  ASSIGN_OR_RETURN(Progress progress, watcher->Watch(context));
  if (progress.looks_ahead) {
    const absl::Status ahead = CheckStagesAhead(plan, state.rollout(), context);
    if (!HasReason(ahead, reasons::kPromoteConflict)) RETURN_IF_ERROR(ahead);
    if (!ahead.ok()) progress = Progress::Failed(std::string(ahead.message()));
  }
  return std::move(context).Finish(progress);
}

}  // namespace

absl::StatusOr<Plan> LoadPlan(db::Transaction& tx, const RolloutRecord& record,
                              const StageRegistry& registry) {
  ASSIGN_OR_RETURN(const v1::PipelineText source, LoadSource(tx, record.id));
  ASSIGN_OR_RETURN(Plan plan, ReadPlan(source, registry,
                                       RunInputs{record.run, record.state.given_parameters()}));
  if (record.state.stored().has_prior_rules()) AdoptPriorRules(plan);
  return plan;
}

absl::Status CheckNeeds(const Read& read, const Stage& stage, const PipelineRun& run) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  for (const Stage::Need& need : stage.Needs(run)) {
    RETURN_IF_ERROR(rights.Require(need.permission, Scope::Of(need.resource)));
  }
  return absl::OkStatus();
}

absl::StatusOr<TickResult> RunTick(db::Transaction& tx, RolloutRecord& record, const Plan& plan,
                                   const TickId& tick, const OutboundCalls& calls) {
  Context context(tx, record, tick, calls);
  if (tick.is_watch()) return RunWatch(record.state, plan, context);
  const Stage& stage = *plan.stages.at(tick.stage).stage;
  if (!tick.undo) {
    const absl::Status allowed = CheckNeeds(context.read(), stage, record.run);
    if (absl::IsPermissionDenied(allowed) || absl::IsUnauthenticated(allowed)) {
      // As a stage's failure this could be ignored, leaving clients on a branch that nobody
      // watches.
      record.state.Halt(tick.stage,
                        absl::StrCat("its starter may no longer do this: ", allowed.message()));
      return TickResult{.poll_after = absl::InfiniteDuration()};
    }
    RETURN_IF_ERROR(allowed);
    ASSIGN_OR_RETURN(const bool has_gained_keys, AppHasGainedKeys(tx, record));
    if (has_gained_keys) {
      // Or adding a key, which needs no approval, would silence the clients that reject it.
      record.state.Halt(tick.stage,
                        "its app has got its first access key, so the clients that it began with "
                        "no longer count; retry it once they have one");
      return TickResult{.poll_after = absl::InfiniteDuration()};
    }
    const bool is_first_change = stage.can_undo() && context.memory().empty();
    context.SetClearance(is_first_change);
    const std::string hold = record.state.WatchHold();
    if (is_first_change && stage.client_rule() && !hold.empty()) {
      return std::move(context).Finish(Progress::Waiting(hold, absl::InfiniteDuration()));
    }
    if (is_first_change) RETURN_IF_ERROR(CheckStagesAhead(plan, record.state.rollout(), context));
  }
  ASSIGN_OR_RETURN(const Progress progress, tick.undo ? stage.Undo(context) : stage.Tick(context));
  if (progress.looks_ahead)
    RETURN_IF_ERROR(CheckStagesAhead(plan, record.state.rollout(), context));
  return std::move(context).Finish(progress);
}

}  // namespace serin::admin
