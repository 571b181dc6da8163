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

constexpr absl::Duration kLongestTransaction = absl::Seconds(30);
constexpr absl::Duration kFreezePoll = absl::Seconds(2);
constexpr absl::Duration kLongestSleep = absl::Minutes(1);

bool IsTheDatabasesFault(const absl::Status& status) {
  return absl::IsUnavailable(status) || HasReason(status, reasons::kDatabaseConflict);
}

}  // namespace

struct Driver::Pass {
  bool is_new = true;
  std::set<TickId> made;
  absl::Duration wake_after = kLongestSleep;
  // A tick that ended in an error, which the next transaction is to record.
  std::optional<std::pair<TickId, absl::Status>> failed;
};

// What one transaction did.
struct Driver::TransactionResult {
  std::optional<TickId> tick;
  bool tick_failed = false;
  TickResult tick_result{.poll_after = absl::InfiniteDuration()};
  absl::Duration wake_after;
  bool is_last = true;
  std::vector<std::string> log;
  std::optional<v1::Rollout::Status> ended_as;
  bool alerted = false;
};

absl::Status Driver::RunDueTicks() {
  for (Pass pass;;) {
    TransactionResult result;
    absl::Status status = pool_.Transact(db::Access::kWrite, absl::Now() + kLongestTransaction,
                                         [&](db::Transaction& tx) {
                                           result = {};
                                           return RunTransaction(tx, pass, result);
                                         });
    if (!status.ok()) {
      if (!result.tick || !result.tick_failed || IsTheDatabasesFault(status)) return status;
      pass.failed = {*result.tick, std::move(status)};
      continue;
    }
    for (const std::string& line : result.log) LOG(INFO) << line;
    if (result.ended_as) MeterEndedRollout(*result.ended_as);
    if (result.alerted) MeterAlert();
    if (result.tick) {
      calls_.Keep(result.tick->stage, result.tick_result.wanted);
      pass.made.insert(*result.tick);
    }
    if (result.is_last) return absl::OkStatus();
    pass.is_new = false;
    pass.failed.reset();
    pass.wake_after = result.wake_after;
  }
}

absl::Status Driver::RunTransaction(db::Transaction& tx, const Pass& pass,
                                    TransactionResult& result) {
  // A replica that freezes here must not keep the rollout locked against an abort.
  RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL idle_in_transaction_session_timeout = '5s'"));
  ASSIGN_OR_RETURN(RolloutRecord record, LockRollout(tx, rollout_id_));
  ASSIGN_OR_RETURN(const std::optional<int64_t> fence,
                   TakeLease(tx, rollout_id_, holder_, pass.is_new));
  // Answers from before another replica had the rollout are stale.
  if (fence != fence_) calls_.Clear();
  if (!fence) return absl::OkStatus();
  fence_ = *fence;

  RolloutState& state = record.state;
  const v1::Rollout::Status status_before = state.rollout().status();
  state.Advance();
  result.tick = state.NextTick(pass.made);
  std::set<TickId> made = pass.made;
  if (result.tick) {
    made.insert(*result.tick);
    RETURN_IF_ERROR(ExecuteTick(tx, record, pass, result));
  }
  if (!result.tick_result.wrote && result.tick_result.wanted.empty() && state.events().empty()) {
    // A tick that found nothing new can be lost in a crash, and need not wait for the disk.
    RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL synchronous_commit = off"));
  }
  RETURN_IF_ERROR(SaveRollout(tx, record));
  if (state.ended() && state.rollout().status() != status_before)
    result.ended_as = state.rollout().status();
  result.alerted = state.rollout().last_watch() == v1::Rollout::LAST_WATCH_ALERTED;
  for (const v1::RolloutEvent& event : state.events()) {
    result.log.push_back(absl::StrCat(record.run.name.str(),
                                      event.stage().empty() ? "" : " stage " + Quote(event.stage()),
                                      ": ", Quote(event.message(), 400)));
  }
  // In every transaction, since a retry can fall due before the pass is over, and is then no
  // deadline.
  result.wake_after =
      std::min({pass.wake_after, result.tick_result.poll_after, state.TimeToNextDeadline()});
  result.is_last = !state.NextTick(made);
  return result.is_last ? WakeWithin(tx, rollout_id_, result.wake_after) : absl::OkStatus();
}

absl::Status Driver::ExecuteTick(db::Transaction& tx, RolloutRecord& record, const Pass& pass,
                                 TransactionResult& result) {
  const TickId tick = result.tick.value_or(TickId());
  if (pass.failed && pass.failed->first == tick) {
    const std::string why(pass.failed->second.message());
    Progress progress = Progress::Failed(why);
    if (HasReason(pass.failed->second, reasons::kFrozen) ||
        HasReason(pass.failed->second, reasons::kRestorePending)) {
      progress = Progress::Waiting(why, kFreezePoll);
      progress.emits_event =
          !tick.is_watch() && why != record.state.rollout().stages(tick.stage).message();
      result.tick_result.poll_after = kFreezePoll;
    } else if (tick.is_watch() && absl::IsNotFound(pass.failed->second)) {
      // Whether the rollout can do without its branch is for its stages to say.
      progress = Progress::Done("nothing is left to watch: " + why);
    }
    record.state.Record(tick, progress, /*wrote=*/false);
    return absl::OkStatus();
  }
  result.tick_failed = true;
  if (!plan_) {
    ASSIGN_OR_RETURN(plan_, LoadPlan(tx, record, registry_));
  }
  ASSIGN_OR_RETURN(result.tick_result, RunTick(tx, record, *plan_, tick, calls_));
  result.tick_failed = false;
  return absl::OkStatus();
}

}  // namespace serin::admin
