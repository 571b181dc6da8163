#include "admin-service/rollout/engine/driver.h"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "absl/time/clock.h"

#include "admin-service/rollout/engine/lease_store.h"
#include "admin-service/rollout/engine/meters.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/runtime/log.h"

namespace serin::admin {
namespace {

constexpr absl::Duration kLongestRound = absl::Seconds(30);
constexpr absl::Duration kFreezePoll = absl::Seconds(2);
constexpr absl::Duration kLongestRest = absl::Minutes(1);

bool IsTheDatabasesFault(const absl::Status& status) {
  return absl::IsUnavailable(status) || HasReason(status, reasons::kDatabaseConflict);
}

}  // namespace

struct Driver::Turn {
  bool is_new = true;
  std::set<Move> made;
  absl::Duration rest = kLongestRest;
  // A move that ended in an error, which the next round is to record.
  std::optional<std::pair<Move, absl::Status>> failed;
};

// What one transaction did.
struct Driver::Round {
  std::optional<Move> move;
  bool move_failed = false;
  StepResult step{.look_again = absl::InfiniteDuration()};
  absl::Duration rest;
  bool is_last = true;
  std::vector<std::string> log;
  std::optional<v1::Rollout::Status> ended_as;
};

absl::Status Driver::TakeTurn() {
  for (Turn turn;;) {
    Round round;
    absl::Status status =
        pool_.Transact(db::Access::kWrite, absl::Now() + kLongestRound, [&](db::Transaction& tx) {
          round = {};
          return PlayRound(tx, turn, round);
        });
    if (!status.ok()) {
      if (!round.move || !round.move_failed || IsTheDatabasesFault(status)) return status;
      turn.failed = {*round.move, std::move(status)};
      continue;
    }
    for (const std::string& line : round.log) LOG(INFO) << line;
    if (round.ended_as) MeterEndedRollout(*round.ended_as);
    if (round.move) {
      calls_.Keep(round.move->stage, round.step.wanted);
      turn.made.insert(*round.move);
    }
    if (round.is_last) return absl::OkStatus();
    turn.is_new = false;
    turn.failed.reset();
    turn.rest = round.rest;
  }
}

absl::Status Driver::PlayRound(db::Transaction& tx, const Turn& turn, Round& round) {
  // A replica that freezes here must not keep the rollout locked against an abort.
  RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL idle_in_transaction_session_timeout = '5s'"));
  ASSIGN_OR_RETURN(RolloutRecord record, LockRollout(tx, rollout_id_));
  ASSIGN_OR_RETURN(const std::optional<int64_t> fence,
                   TakeLease(tx, rollout_id_, holder_, turn.is_new));
  // Answers from before another replica had the rollout are about a past that it has moved on from.
  if (fence != fence_) calls_.Clear();
  if (!fence) return absl::OkStatus();
  fence_ = *fence;

  RolloutState& state = record.state;
  state.Settle();
  round.move = state.NextMove(turn.made);
  std::set<Move> made = turn.made;
  if (round.move) {
    made.insert(*round.move);
    RETURN_IF_ERROR(MakeMove(tx, record, turn, round));
  }
  if (!round.step.wrote && round.step.wanted.empty() && state.events().empty()) {
    // A look that found nothing new can be lost in a crash, and need not wait for the disk.
    RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL synchronous_commit = off"));
  }
  RETURN_IF_ERROR(SaveRollout(tx, record));
  if (state.ended()) round.ended_as = state.rollout().status();
  for (const v1::RolloutEvent& event : state.events()) {
    round.log.push_back(absl::StrCat(record.run.name.str(),
                                     event.stage().empty() ? "" : " stage " + Quote(event.stage()),
                                     ": ", Quote(event.message(), 400)));
  }
  // In every round, since a retry can fall due before the turn is over, and is then no deadline.
  round.rest = std::min({turn.rest, round.step.look_again, state.TimeToNextDeadline()});
  round.is_last = !state.NextMove(made);
  return round.is_last ? WakeWithin(tx, rollout_id_, round.rest) : absl::OkStatus();
}

absl::Status Driver::MakeMove(db::Transaction& tx, RolloutRecord& record, const Turn& turn,
                              Round& round) {
  const Move move = round.move.value_or(Move());
  if (turn.failed && turn.failed->first == move) {
    const std::string why(turn.failed->second.message());
    Progress progress = Progress::Failed(why);
    if (HasReason(turn.failed->second, reasons::kFrozen) ||
        HasReason(turn.failed->second, reasons::kRestorePending)) {
      progress = Progress::Waiting(why, kFreezePoll);
      progress.is_news = why != record.state.rollout().stages(move.stage).message();
      round.step.look_again = kFreezePoll;
    }
    record.state.Record(move, progress, /*wrote=*/false);
    return absl::OkStatus();
  }
  round.move_failed = true;
  if (!plan_) {
    ASSIGN_OR_RETURN(plan_, LoadPlan(tx, record, registry_));
  }
  ASSIGN_OR_RETURN(round.step, TakeStep(tx, record, *plan_, move, calls_));
  round.move_failed = false;
  return absl::OkStatus();
}

}  // namespace serin::admin
