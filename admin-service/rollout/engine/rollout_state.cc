#include "admin-service/rollout/engine/rollout_state.h"

#include <algorithm>
#include <ranges>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"

#include "admin-service/core/conventions.h"
#include "admin-service/rollout/engine/verdict_events.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/api/time.h"

namespace serin::admin {
namespace {

using v1::Rollout;
using ShownStage = Rollout::Stage;

constexpr absl::Duration kFirstRetry = absl::Seconds(1);
constexpr int kMostDoublings = 5;

std::string WithComment(absl::string_view what, const std::string& comment) {
  return comment.empty() ? std::string(what) : absl::StrCat(what, ": ", comment);
}

bool OwesUndo(const ShownStage& stage) {
  return stage.undo() == ShownStage::UNDO_PENDING || stage.undo() == ShownStage::UNDO_RETRYING;
}

bool IsRunning(const ShownStage& stage) { return stage.status() == Rollout::STATUS_RUNNING; }

absl::string_view InWords(Rollout::Status status) {
  if (status == Rollout::STATUS_RUNNING) return "is running";
  if (status == Rollout::STATUS_PAUSED) return "is paused";
  if (status == Rollout::STATUS_ROLLING_BACK) return "is rolling back";
  return status == Rollout::STATUS_SUCCEEDED ? "has succeeded" : "has been rolled back";
}

}  // namespace

int64_t RolloutState::clock_ms() const {
  if (rollout().status() == Rollout::STATUS_PAUSED) return stored_.pause_start_ms();
  return absl::ToInt64Milliseconds(now_ - rpc::FromProto(rollout().start_time())) -
         stored_.paused_ms();
}

std::string& RolloutState::memory(int stage) {
  return *(stage == TickId::kWatch ? stored_.mutable_watch_memory()
                                   : stored_.mutable_stages(stage)->mutable_memory());
}

absl::Duration RolloutState::Elapsed(int stage) const {
  if (stage == TickId::kWatch) return now_ - rpc::FromProto(rollout().start_time());
  return absl::Milliseconds(clock_ms() - stored_.stages(stage).start_ms());
}

std::string RolloutState::Describe(int stage) const {
  return "stage " + Quote(rollout().stages(stage).display_name());
}

absl::Status RolloutState::Refusal(absl::string_view verb) const {
  const std::string name =
      admin::Describe(ResourceName::Parse(rollout().name()).value_or(ResourceName()));
  return Error(reasons::kRolloutStatus, name, " ", InWords(rollout().status()),
               ", so it cannot be ", verb);
}

v1::RolloutEvent& RolloutState::AddEvent(std::optional<int> stage, std::string message) {
  v1::RolloutEvent& event = events_.emplace_back();
  *event.mutable_time() = ToTimestamp(now_);
  event.set_message(std::move(message));
  event.set_status(stage ? rollout().stages(*stage).status() : rollout().status());
  if (stage) event.set_stage(rollout().stages(*stage).ref_id());
  return event;
}

void RolloutState::Begin(const Plan& plan) {
  changed().set_status(Rollout::STATUS_RUNNING);
  *changed().mutable_start_time() = ToTimestamp(now_);
  changed().mutable_parameters()->insert(plan.parameters.begin(), plan.parameters.end());
  for (const PlannedStage& planned : plan.stages) {
    ShownStage& stage = *changed().add_stages();
    stage.set_ref_id(planned.links.ref_id);
    stage.mutable_requisite_stage_ref_ids()->Add(planned.links.requisites.begin(),
                                                 planned.links.requisites.end());
    stage.set_display_name(planned.display_name);
    stage.set_kind(planned.kind);
    stage.set_status(Rollout::STATUS_NOT_STARTED);
    internal::v1::StoredRollout::Stage& kept = *stored_.add_stages();
    if (planned.timeout != absl::InfiniteDuration()) {
      kept.set_timeout_ms(absl::ToInt64Milliseconds(planned.timeout));
    }
    kept.set_on_failure(planned.on_failure);
    kept.set_can_undo(planned.stage->can_undo());
    kept.set_undo_calls_out(planned.stage->undo_calls_out());
    kept.set_is_gate(planned.stage->is_gate());
    kept.set_needs_last_watch(planned.stage->needs_last_watch());
  }
  AddEvent(std::nullopt, "started").set_actor(rollout().starter());
  Advance();
}

void RolloutState::Advance() {
  for (int i = 0; i < rollout().stages_size(); ++i) {
    // A judgment that was accepted stands, however late a replica gets to it.
    if (rollout().stages(i).has_judgment()) continue;
    const absl::Duration timeout = absl::Milliseconds(stored_.stages(i).timeout_ms());
    if (IsRunning(rollout().stages(i)) && timeout > absl::ZeroDuration() && Elapsed(i) >= timeout) {
      FailStage(i, WithComment("timed out after " + absl::FormatDuration(timeout),
                               rollout().stages(i).message()));
    }
  }
  if (rollout().status() == Rollout::STATUS_RUNNING) {
    StartReadyStages();
    if (std::ranges::none_of(rollout().stages(), IsRunning)) FinishRunning();
  }
  if (rollout().status() == Rollout::STATUS_ROLLING_BACK &&
      std::ranges::none_of(rollout().stages(), OwesUndo)) {
    End(stored_.aborted() ? Rollout::STATUS_CANCELED : Rollout::STATUS_TERMINAL, "rolled back");
  }
  RetireVerdicts();
}

void RolloutState::StartReadyStages() {
  absl::flat_hash_set<absl::string_view> passed;
  for (const ShownStage& stage : rollout().stages()) {
    if (stage.status() == Rollout::STATUS_SUCCEEDED ||
        stage.status() == Rollout::STATUS_FAILED_CONTINUE) {
      passed.insert(stage.ref_id());
    }
  }
  const auto has_passed = [&passed](const std::string& id) { return passed.contains(id); };
  for (int i = 0; i < rollout().stages_size(); ++i) {
    ShownStage& stage = shown(i);
    if (stage.status() != Rollout::STATUS_NOT_STARTED ||
        !std::ranges::all_of(stage.requisite_stage_ref_ids(), has_passed)) {
      continue;
    }
    stage.set_status(Rollout::STATUS_RUNNING);
    *stage.mutable_start_time() = ToTimestamp(now_);
    stored_.mutable_stages(i)->set_start_ms(clock_ms());
    AddEvent(i, "started");
  }
}

void RolloutState::FinishRunning() {
  std::vector<std::string> failures;
  bool fails = false;
  for (const int i : stored_.ended()) {
    const ShownStage& stage = rollout().stages(i);
    if (stage.status() == Rollout::STATUS_SUCCEEDED) continue;
    failures.push_back(absl::StrCat(Describe(i), " failed: ", stage.message()));
    fails =
        fails || stored_.stages(i).on_failure() == internal::v1::ON_FAILURE_HALT_BRANCH_THEN_FAIL;
  }
  if (fails) {
    RollBack(absl::StrJoin(failures, "; "));
    return;
  }
  changed().set_message(absl::StrJoin(failures, "; "));
  if (NeedsLastWatch()) changed().set_last_watch(Rollout::LAST_WATCH_RUNNING);
  End(Rollout::STATUS_SUCCEEDED, "succeeded");
}

void RolloutState::End(Status status, const std::string& message) {
  changed().set_status(status);
  *changed().mutable_end_time() = ToTimestamp(now_);
  AddEvent(std::nullopt, message);
}

void RolloutState::EndStage(int stage, Status status, const std::string& message) {
  ShownStage& ended = shown(stage);
  ended.set_status(status);
  ended.set_message(message);
  ended.set_awaits_judgment(false);
  *ended.mutable_end_time() = ToTimestamp(now_);
  stored_.add_ended(stage);
  v1::RolloutEvent& event = AddEvent(stage, message);
  if (ended.has_verdict()) AddVerdict(ended.verdict(), event);
}

void RolloutState::FailStage(int stage, const std::string& why) {
  const internal::v1::OnFailure choice = stored_.stages(stage).on_failure();
  if (choice == internal::v1::ON_FAILURE_IGNORE) {
    EndStage(stage, Rollout::STATUS_FAILED_CONTINUE, why);
  } else if (choice != internal::v1::ON_FAILURE_HALT) {
    EndStage(stage, Rollout::STATUS_STOPPED, why);
  } else {
    FailRollout(stage, why);
  }
}

void RolloutState::FailRollout(int stage, const std::string& why) {
  EndStage(stage, Rollout::STATUS_TERMINAL, why);
  RollBack(absl::StrCat(Describe(stage), " failed: ", why));
}

void RolloutState::Halt(int stage, const std::string& why) {
  FailRollout(stage, why);
  Advance();
}

void RolloutState::RollBack(const std::string& why, const std::string& by) {
  for (int i = 0; i < rollout().stages_size(); ++i) {
    const Status status = rollout().stages(i).status();
    if (status == Rollout::STATUS_NOT_STARTED) continue;
    if (status == Rollout::STATUS_RUNNING || status == Rollout::STATUS_PAUSED) {
      EndStage(i, Rollout::STATUS_CANCELED, "cut short");
    }
    if (stored_.stages(i).can_undo()) shown(i).set_undo(ShownStage::UNDO_PENDING);
    stored_.mutable_stages(i)->clear_failures();
    stored_.mutable_stages(i)->clear_retry_ms();
  }
  changed().set_status(Rollout::STATUS_ROLLING_BACK);
  changed().set_message(why);
  AddEvent(std::nullopt, "rolling back: " + why).set_actor(by);
}

absl::Status RolloutState::Pause(const std::string& by, const std::string& comment) {
  if (rollout().status() != Rollout::STATUS_RUNNING) return Refusal("paused");
  stored_.set_pause_start_ms(clock_ms());
  changed().set_status(Rollout::STATUS_PAUSED);
  for (ShownStage& stage : *changed().mutable_stages()) {
    if (IsRunning(stage)) stage.set_status(Rollout::STATUS_PAUSED);
  }
  AddEvent(std::nullopt, WithComment("paused", comment)).set_actor(by);
  RetireVerdicts();
  return absl::OkStatus();
}

absl::Status RolloutState::Suspend(const std::string& why) {
  absl::Status paused = Pause("", why);
  if (rollout().status() == Rollout::STATUS_PAUSED) stored_.set_unwatched(true);
  RetireVerdicts();
  return paused;
}

void RolloutState::EndPause() {
  stored_.clear_unwatched();
  changed().set_status(Rollout::STATUS_RUNNING);
  stored_.set_paused_ms(stored_.paused_ms() + clock_ms() - stored_.pause_start_ms());
  for (ShownStage& stage : *changed().mutable_stages()) {
    if (stage.status() == Rollout::STATUS_PAUSED) stage.set_status(Rollout::STATUS_RUNNING);
  }
}

absl::Status RolloutState::Resume(const std::string& by, const std::string& comment) {
  if (rollout().status() != Rollout::STATUS_PAUSED) return Refusal("resumed");
  EndPause();
  AddEvent(std::nullopt, WithComment("resumed", comment)).set_actor(by);
  Advance();
  return absl::OkStatus();
}

absl::Status RolloutState::Abort(const std::string& by, const std::string& comment) {
  if (rollout().status() == Rollout::STATUS_SUCCEEDED) return Refusal("aborted");
  if (rollout().status() == Rollout::STATUS_PAUSED) EndPause();
  if (rollout().status() != Rollout::STATUS_RUNNING) return absl::OkStatus();
  stored_.set_aborted(true);
  RollBack(WithComment("aborted by " + by.substr(by.find('/') + 1), comment), by);
  Advance();
  return absl::OkStatus();
}

void RolloutState::Drop(const std::string& by, const std::string& why) {
  for (int i = 0; i < rollout().stages_size(); ++i) {
    const Status status = rollout().stages(i).status();
    if (status == Rollout::STATUS_RUNNING || status == Rollout::STATUS_PAUSED) {
      EndStage(i, Rollout::STATUS_CANCELED, "cut short");
    }
    if (OwesUndo(rollout().stages(i))) shown(i).clear_undo();
  }
  changed().set_message(why);
  End(Rollout::STATUS_CANCELED, why);
  events_.back().set_actor(by);
  RetireVerdicts();
}

absl::Status RolloutState::CheckRetry() const {
  if (!ended() || rollout().status() == Rollout::STATUS_SUCCEEDED) return Refusal("retried");
  if (!rollout().owns_branch()) return absl::OkStatus();
  return Error(reasons::kRolloutStatus,
               "this rollout was of a draft, which still has the change; publish that again");
}

ParameterValues RolloutState::given_parameters() const {
  ParameterValues given;
  for (const auto& [name, value] : rollout().parameters()) {
    if (std::ranges::count(stored_.given_parameters(), name) > 0) given[name] = value;
  }
  return given;
}

absl::StatusOr<int> RolloutState::StageToJudge(const std::string& ref_id) const {
  if (rollout().status() != Rollout::STATUS_RUNNING &&
      rollout().status() != Rollout::STATUS_PAUSED) {
    return Refusal("judged");
  }
  std::vector<std::string> awaiting;
  int last = 0;
  for (int i = 0; i < rollout().stages_size(); ++i) {
    const ShownStage& stage = rollout().stages(i);
    if (!stage.awaits_judgment()) continue;
    if (stage.ref_id() == ref_id) return i;
    awaiting.push_back(stage.ref_id());
    last = i;
  }
  if (awaiting.empty()) return Error(reasons::kRolloutStatus, "no stage awaits a judgment");
  if (awaiting.size() == 1 && ref_id.empty()) return last;
  return Error(reasons::kInvalidField,
               "name a stage that awaits a judgment: ", QuoteSome(awaiting));
}

void RolloutState::Judge(int stage, const Rollout::Judgment& judgment) {
  *shown(stage).mutable_judgment() = judgment;
  shown(stage).set_awaits_judgment(false);
  AddEvent(stage, WithComment(judgment.approved() ? "approved" : "rejected", judgment.comment()))
      .set_actor(judgment.judge());
}

std::optional<TickId> RolloutState::NextTick(const std::set<TickId>& made) const {
  const auto is_due = [&](const TickId& tick) {
    return !made.contains(tick) && stored_.stages(tick.stage).retry_ms() <= clock_ms();
  };
  // First, so that no stage goes on from an old verdict.
  if (IsWatchDue() && !made.contains({TickId::kWatch})) return TickId{TickId::kWatch};
  for (int i = 0; i < rollout().stages_size(); ++i) {
    if (IsRunning(rollout().stages(i)) && is_due({i})) return TickId{i};
  }
  for (const bool with_calls : {false, true}) {
    bool held_up = false;
    for (const int i : std::views::reverse(stored_.ended())) {
      if (stored_.stages(i).undo_calls_out() && !with_calls) continue;
      const ShownStage::Undo undo = rollout().stages(i).undo();
      const bool its_turn =
          undo == ShownStage::UNDO_RETRYING || (undo == ShownStage::UNDO_PENDING && !held_up);
      if (its_turn && is_due({i, true})) return TickId{i, true};
      held_up = held_up || undo == ShownStage::UNDO_PENDING;
    }
  }
  return std::nullopt;
}

absl::Duration RolloutState::TimeToNextDeadline() const {
  absl::Duration soonest = absl::InfiniteDuration();
  for (int i = 0; i < rollout().stages_size(); ++i) {
    const bool running = IsRunning(rollout().stages(i));
    const auto& kept = stored_.stages(i);
    if (running && kept.timeout_ms() > 0) {
      soonest = std::min(soonest, absl::Milliseconds(kept.timeout_ms()) - Elapsed(i));
    }
    if ((running || OwesUndo(rollout().stages(i))) && kept.retry_ms() > clock_ms()) {
      soonest = std::min(soonest, absl::Milliseconds(kept.retry_ms() - clock_ms()));
    }
  }
  return soonest;
}

void RolloutState::Record(const TickId& tick, const Progress& progress, bool wrote) {
  if (wrote && !tick.is_watch() && stored_.unjudged_since_micros() == 0) {
    stored_.set_unjudged_since_micros(absl::ToUnixMicros(now_));
  }
  if (tick.is_watch()) {
    RecordWatch(progress);
  } else if (tick.undo) {
    RecordUndo(tick.stage, progress);
  } else {
    RecordTick(tick.stage, progress);
  }
  Advance();
}

void RolloutState::ScheduleRetry(int stage) {
  internal::v1::StoredRollout::Stage& kept = *stored_.mutable_stages(stage);
  const absl::Duration pause = kFirstRetry * (1 << std::min(kept.failures(), kMostDoublings));
  kept.set_failures(kept.failures() + 1);
  kept.set_retry_ms(clock_ms() + absl::ToInt64Milliseconds(pause));
}

void RolloutState::RecordTick(int stage, const Progress& progress) {
  if (progress.verdict) *shown(stage).mutable_verdict() = AsOfNow(*progress.verdict);
  switch (progress.kind) {
    case Progress::Kind::kDone:
      // A gate does not speak for what another stage changed after it had begun.
      if (progress.verdict && absl::FromUnixMicros(stored_.unjudged_since_micros()) <=
                                  rpc::FromProto(shown(stage).start_time())) {
        stored_.clear_unjudged_since_micros();
      }
      EndStage(stage, Rollout::STATUS_SUCCEEDED, progress.message);
      return;
    case Progress::Kind::kFailed:
      FailStage(stage, progress.message);
      return;
    case Progress::Kind::kRetry:
      if (progress.message != shown(stage).message()) {
        AddEvent(stage, progress.message + "; trying again");
      }
      shown(stage).set_message(progress.message);
      ScheduleRetry(stage);
      return;
    case Progress::Kind::kWaiting:
      break;
  }
  if (progress.emits_event || progress.awaits_judgment != shown(stage).awaits_judgment()) {
    v1::RolloutEvent& event = AddEvent(stage, progress.message);
    if (progress.verdict) AddVerdict(shown(stage).verdict(), event);
  }
  shown(stage).set_awaits_judgment(progress.awaits_judgment);
  // Why the last try failed says more than that another is under way.
  if (stored_.stages(stage).failures() == 0) shown(stage).set_message(progress.message);
}

void RolloutState::RecordUndo(int stage, const Progress& progress) {
  ShownStage& undone = shown(stage);
  if (progress.kind == Progress::Kind::kWaiting) {
    if (undone.undo() == ShownStage::UNDO_PENDING) undone.set_undo_message(progress.message);
    return;
  }
  if (progress.kind == Progress::Kind::kDone) {
    undone.set_undo(ShownStage::UNDO_DONE);
    AddEvent(stage, WithComment("undone", progress.message));
  } else {
    if (progress.message != undone.undo_message()) {
      AddEvent(stage, absl::StrCat("cannot undo: ", progress.message, "; trying again"));
    }
    undone.set_undo(ShownStage::UNDO_RETRYING);
    ScheduleRetry(stage);
  }
  undone.set_undo_message(progress.message);
}

}  // namespace serin::admin
