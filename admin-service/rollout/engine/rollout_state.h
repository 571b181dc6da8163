#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "admin-service/rollout/pipelines/plan.h"
#include "serin/internal/v1/rollouts.pb.h"

namespace serin::admin {

// Says which call is next: a stage's Tick or Undo, or a gate's Watch.
struct TickId {
  // In place of a stage.
  static constexpr int kWatch = -1;

  auto operator<=>(const TickId&) const = default;
  bool is_watch() const { return stage == kWatch; }

  int stage = 0;
  bool undo = false;
};

// A rollout at one moment, and every rule for how it goes on. Reads no clock or store, and runs no
// stage.
class RolloutState {
 public:
  RolloutState(internal::v1::StoredRollout stored, absl::Time now)
      : stored_(std::move(stored)), now_(now) {}

  // Sets a new rollout going with the plan's stages.
  void Begin(const Plan& plan);
  // Fails the stages that have timed out, starts those that are ready, and ends a rollout that is
  // done. Call it after loading; the other changes call it as they need.
  void Advance();

  // `by` is a user's name. These fail with ROLLOUT_STATUS if the rollout's status forbids them.
  absl::Status Pause(const std::string& by, const std::string& comment);
  // Without a watch either, for when what it knows may be wrong.
  absl::Status Suspend(const std::string& why);
  absl::Status Resume(const std::string& by, const std::string& comment);
  absl::Status Abort(const std::string& by, const std::string& comment);
  absl::Status CheckRetry() const;
  // Cancels the rollout without undoing anything, for when what it has done no longer stands.
  void Drop(const std::string& by, const std::string& why);
  // The stage that a judgment is for: the one named, or the only one that awaits any.
  absl::StatusOr<int> StageToJudge(const std::string& ref_id) const;
  void Judge(int stage, const v1::Rollout::Judgment& judgment);

  // The next tick that is due and not in `made`. Stages are undone in the reverse of the order in
  // which they ended, except that no call to an outside service delays what takes clients off a bad
  // branch. A stage whose undo has failed holds up no other.
  std::optional<TickId> NextTick(const std::set<TickId>& made) const;
  // The gate that keeps watch while none is running: the one that began last, or else the next.
  // Unset if the pipeline has none.
  std::optional<int> WatchingGate() const;
  // Why the change must not reach more clients yet. Empty if it may.
  std::string WatchHold() const;
  bool is_in_last_watch() const {
    return rollout().last_watch() == v1::Rollout::LAST_WATCH_RUNNING;
  }
  // `wrote` says whether the tick changed anything in the database.
  void Record(const TickId& tick, const Progress& progress, bool wrote);
  // Fails the running stage and rolls back, whatever its onFailure says.
  void Halt(int stage, const std::string& why);
  // The time until a timeout or a retry is due.
  absl::Duration TimeToNextDeadline() const;

  const internal::v1::StoredRollout& stored() const { return stored_; }
  const v1::Rollout& rollout() const { return stored_.rollout(); }
  ParameterValues given_parameters() const;
  bool ended() const { return rollout().has_end_time(); }
  absl::Time now() const { return now_; }
  absl::Duration Elapsed(int stage) const;
  std::string& memory(int stage);
  // The events since this object was made. They get their numbers when they are stored.
  const std::vector<v1::RolloutEvent>& events() const { return events_; }

 private:
  using Status = v1::Rollout::Status;

  v1::Rollout& changed() { return *stored_.mutable_rollout(); }
  v1::Rollout::Stage& shown(int stage) { return *changed().mutable_stages(stage); }
  int64_t clock_ms() const;
  std::string Describe(int stage) const;
  absl::Status Refusal(absl::string_view verb) const;
  v1::RolloutEvent& AddEvent(std::optional<int> stage, std::string message);

  void RecordTick(int stage, const Progress& progress);
  void RecordUndo(int stage, const Progress& progress);
  bool IsWatchDue() const;
  bool NeedsLastWatch() const;
  void RecordWatch(const Progress& progress);
  void EndLastWatch(const Progress& progress);
  v1::Verdict AsOfNow(v1::Verdict verdict) const;
  // Leaves `live` only on the verdicts that the next tick will renew.
  void RetireVerdicts();
  void ScheduleRetry(int stage);
  void EndStage(int stage, Status status, const std::string& message);
  void FailStage(int stage, const std::string& why);
  void FailRollout(int stage, const std::string& why);
  void EndPause();
  void StartReadyStages();
  void FinishRunning();
  void RollBack(const std::string& why, const std::string& by = "");
  void End(Status status, const std::string& message);

  internal::v1::StoredRollout stored_;
  absl::Time now_;
  std::vector<v1::RolloutEvent> events_;
};

}  // namespace serin::admin
