// RolloutState's rules for the watch: who looks at the clients while no gate is running, and what
// follows from what it finds.

#include <algorithm>
#include <ranges>

#include "admin-service/core/conventions.h"
#include "admin-service/rollout/engine/rollout_state.h"
#include "admin-service/rollout/engine/verdict_events.h"

namespace serin::admin {
namespace {

// A rollout that was stored before gates were marked has a verdict on each that has begun.
bool IsGate(const internal::v1::StoredRollout& stored, int stage) {
  return stored.stages(stage).is_gate() || stored.rollout().stages(stage).has_verdict();
}

}  // namespace

std::optional<int> RolloutState::WatchingGate() const {
  std::optional<int> gate;
  for (int i = 0; i < rollout().stages_size(); ++i) {
    if (!IsGate(stored_, i)) continue;
    const bool began_later = rollout().stages(i).has_start_time() &&
                             (!gate || !rollout().stages(*gate).has_start_time() ||
                              stored_.stages(i).start_ms() >= stored_.stages(*gate).start_ms());
    if (!gate || began_later) gate = i;
  }
  return gate;
}

bool RolloutState::IsWatchDue() const {
  if (is_in_last_watch()) return true;
  const Status status = rollout().status();
  if ((status != v1::Rollout::STATUS_RUNNING && status != v1::Rollout::STATUS_PAUSED) ||
      stored_.unwatched() || stored_.watch_is_over()) {
    return false;
  }
  for (int i = 0; i < rollout().stages_size(); ++i) {
    if (IsGate(stored_, i) && rollout().stages(i).status() == v1::Rollout::STATUS_RUNNING)
      return false;
  }
  const bool has_branch = rollout().branch_release() != 0;
  const std::optional<int> gate = WatchingGate();
  if (!gate) return has_branch;
  // A gate that may fail without stopping the rollout does not stop it from the side either.
  return stored_.stages(*gate).on_failure() == internal::v1::ON_FAILURE_HALT &&
         (has_branch || rollout().stages(*gate).has_start_time());
}

bool RolloutState::NeedsLastWatch() const {
  if (!IsWatchDue()) return false;
  bool has_gate = false;
  bool is_unjudged = false;
  for (const int i : stored_.ended()) {
    if (rollout().stages(i).status() != v1::Rollout::STATUS_SUCCEEDED) continue;
    has_gate = has_gate || IsGate(stored_, i);
    is_unjudged = stored_.stages(i).needs_last_watch() || (is_unjudged && !IsGate(stored_, i));
  }
  return has_gate && is_unjudged;
}

std::string RolloutState::WatchHold() const {
  const v1::Verdict& watch = rollout().watch();
  return watch.live() && watch.outcome() == v1::Verdict::OUTCOME_INCONCLUSIVE ? watch.message()
                                                                              : "";
}

v1::Verdict RolloutState::AsOfNow(v1::Verdict verdict) const {
  *verdict.mutable_time() = ToTimestamp(now_);
  verdict.set_live(true);
  return verdict;
}

void RolloutState::RetireVerdicts() {
  for (v1::Rollout::Stage& stage : *changed().mutable_stages()) {
    if (stage.has_verdict() && stage.status() != v1::Rollout::STATUS_RUNNING)
      stage.mutable_verdict()->clear_live();
  }
  if (IsWatchDue()) return;
  stored_.clear_watch_memory();
  const v1::Verdict::Outcome outcome = rollout().watch().outcome();
  if (outcome == v1::Verdict::OUTCOME_FAILED || outcome == v1::Verdict::OUTCOME_PASSED) {
    changed().mutable_watch()->clear_live();
  } else {
    changed().clear_watch();
  }
}

void RolloutState::RecordWatch(const Progress& progress) {
  if (progress.verdict) {
    *changed().mutable_watch() = AsOfNow(*progress.verdict);
  } else {
    changed().clear_watch();
  }
  if (progress.kind == Progress::Kind::kWaiting && !progress.emits_event) return;
  if (progress.kind != Progress::Kind::kWaiting && is_in_last_watch()) {
    EndLastWatch(progress);
  } else if (progress.kind == Progress::Kind::kFailed) {
    if (rollout().status() == v1::Rollout::STATUS_PAUSED) EndPause();
    RollBack("the watch failed it: " + progress.message);
  } else {
    if (progress.kind == Progress::Kind::kDone) stored_.set_watch_is_over(true);
    AddEvent(std::nullopt, progress.message).set_from_watch(true);
  }
  if (progress.verdict) AddVerdict(rollout().watch(), events_.back());
}

void RolloutState::EndLastWatch(const Progress& progress) {
  if (progress.kind == Progress::Kind::kDone) {
    changed().set_last_watch(v1::Rollout::LAST_WATCH_ENDED);
    AddEvent(std::nullopt, progress.message).set_from_watch(true);
    return;
  }
  changed().set_message("after the promotion, " + progress.message);
  if (!progress.has_undone) {
    changed().set_last_watch(v1::Rollout::LAST_WATCH_ALERTED);
    AddEvent(std::nullopt, rollout().message()).set_from_watch(true);
    return;
  }
  changed().set_last_watch(v1::Rollout::LAST_WATCH_UNDONE);
  for (int i = 0; i < rollout().stages_size(); ++i) {
    if (stored_.stages(i).needs_last_watch()) shown(i).set_undo(v1::Rollout::Stage::UNDO_DONE);
  }
  End(v1::Rollout::STATUS_TERMINAL, "rolled back " + rollout().message());
}

}  // namespace serin::admin
