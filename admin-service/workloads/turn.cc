#include "admin-service/workloads/turn.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/time/clock.h"

#include "admin-service/calls/lookup.h"
#include "admin-service/calls/savepoint.h"
#include "admin-service/workloads/changes.h"
#include "admin-service/workloads/pairing.h"
#include "admin-service/workloads/sight.h"
#include "admin-service/workloads/turn_store.h"
#include "common/program/log.h"
#include "common/status/error.h"
#include "common/status/quote.h"

namespace serin::admin::workloads {
namespace {

// A replica that freezes loses its turn, but only well after its last chance to write has passed.
constexpr absl::Duration kLongestLook = absl::Seconds(20);
constexpr absl::string_view kLimitFreeze = "SET LOCAL idle_in_transaction_session_timeout = '35s'";

constexpr absl::Duration kShortestRest = absl::Milliseconds(100);
constexpr absl::Duration kLongestBusyRest = absl::Seconds(2);
constexpr absl::Duration kLongestTroubledRest = absl::Seconds(10);
constexpr absl::Duration kCanaryWatch = absl::Seconds(1);
constexpr absl::Duration kStableWatch = absl::Seconds(30);
constexpr size_t kMostLoggedBytes = 600;

bool IsTheClustersFault(const absl::Status& status) {
  return HasReason(status, reasons::kClusterRefused) ||
         HasReason(status, reasons::kClusterUnreachable);
}

class Turn {
 public:
  Turn(db::Transaction& tx, WorkloadRecord record, const Publisher& publisher)
      : tx_(tx), record_(std::move(record)), publisher_(publisher) {}

  absl::StatusOr<bool> Take(const Lookout& lookout, const std::stop_token& stop) {
    const std::string last_message = sight().message();
    const bool with_pods = !sight().settled() || record_.blueprint.intent.has_canary();
    absl::StatusOr<Lookout::Visit> visit =
        lookout.Look(record_.blueprint, with_pods, absl::Now() + kLongestLook, stop);
    // Being cut short says nothing of the cluster.
    if (stop.stop_requested()) return false;
    ASSIGN_OR_RETURN(now_, DatabaseTime(tx_));
    if (sight().start_micros() == 0) sight().set_start_micros(absl::ToUnixMicros(now_));
    absl::Status status = visit.status();
    if (visit.ok()) status = kube::Guarded([&] { return Act(*visit); });
    if (IsTheClustersFault(status)) {
      TakeInFailure(status, sight());
    } else {
      RETURN_IF_ERROR(status);
    }
    if (stop.stop_requested()) return false;
    LOG_IF(WARNING, sight().trouble() != v1::Workload::TROUBLE_UNSPECIFIED &&
                        sight().message() != last_message)
        << record_.blueprint.name.str() << ": " << Quote(sight().message(), kMostLoggedBytes);
    ASSIGN_OR_RETURN(const absl::Duration rest, Rest());
    RETURN_IF_ERROR(EndTurn(tx_, record_, rest));
    return goes_on_;
  }

 private:
  Sight& sight() { return record_.sight; }

  absl::Status Act(Lookout::Visit& visit) {
    const Situation situation(record_.blueprint, visit.scene);
    TakeIn(situation, now_, sight());
    BranchNews news;
    if (!sight().settled()) {
      ASSIGN_OR_RETURN(news, NewsOfBranch(tx_, record_));
    }
    const Needed step = NextStep(situation, news, sight(), now_);
    if (!step) return sight().settled() ? absl::OkStatus() : Settle();

    // A rescued canary gets its traffic back when it is well again.
    if (record_.blueprint.intent.has_canary()) sight().set_settled(false);
    sight().set_message(step->message);
    sight().set_trouble(step->trouble);
    wait_left_ = step->rest;
    return step->write ? Apply(visit.api, *step->write) : absl::OkStatus();
  }

  absl::Status Apply(kube::Api& api, const kube::Mutation& mutation) {
    goes_on_ = true;
    // This also shows that the transaction, and so the turn, is still there.
    ASSIGN_OR_RETURN(const bool is_wanted, IsUnchanged(tx_, record_, /*lock=*/false));
    if (!is_wanted) return absl::OkStatus();
    const absl::StatusOr<bool> applied = api.Apply(mutation);
    LOG_IF(INFO, applied.value_or(false))
        << record_.blueprint.name.str() << ": " << mutation.Describe();
    goes_on_ = applied.ok();
    return applied.status();
  }

  absl::Status Settle() {
    ASSIGN_OR_RETURN(const bool is_wanted, IsUnchanged(tx_, record_, /*lock=*/true));
    if (!is_wanted) return absl::OkStatus();
    WorkloadRecord concluded = record_;
    absl::Status status = Attempt(tx_, [&] { return Conclude(tx_, publisher_, concluded); });
    if (IsDatabaseTrouble(status)) return status;
    if (!status.ok()) {
      TakeInFailure(status, sight());
      return absl::OkStatus();
    }
    record_ = std::move(concluded);
    sight().set_settled(true);
    sight().clear_message();
    sight().clear_trouble();
    return absl::OkStatus();
  }

  absl::StatusOr<absl::Duration> Rest() {
    const Intent& intent = record_.blueprint.intent;
    // The caller goes on by itself. This is for when it has done so too often, or dies.
    if (goes_on_) return kCanaryWatch;
    if (sight().settled()) {
      const absl::Status unsteered = CheckRolloutHasEnded(tx_, "", intent.rollout());
      if (!HasReason(unsteered, reasons::kRolloutInProgress)) RETURN_IF_ERROR(unsteered);
      return intent.has_canary() || !unsteered.ok() ? kCanaryWatch : kStableWatch;
    }
    // What has taken long is unlikely to end in the next moment.
    const absl::Duration patient = (now_ - absl::FromUnixMicros(sight().start_micros())) / 10;
    if (sight().trouble() != v1::Workload::TROUBLE_UNSPECIFIED) {
      return std::clamp(patient, kCanaryWatch, kLongestTroubledRest);
    }
    if (wait_left_ != absl::InfiniteDuration()) return std::min(wait_left_, kCanaryWatch);
    return std::clamp(patient, kShortestRest, kLongestBusyRest);
  }

  db::Transaction& tx_;
  WorkloadRecord record_;
  const Publisher& publisher_;
  absl::Time now_;
  absl::Duration wait_left_ = absl::InfiniteDuration();
  bool goes_on_ = false;
};

}  // namespace

absl::StatusOr<bool> TakeTurn(db::Transaction& tx, int64_t id, const Publisher& publisher,
                              const Lookout& lookout, const std::stop_token& stop) {
  RETURN_IF_ERROR(tx.ExecuteScript(kLimitFreeze));
  ASSIGN_OR_RETURN(const bool is_ours, TryTakeTurn(tx, id));
  if (!is_ours) return false;
  ASSIGN_OR_RETURN(std::optional<WorkloadRecord> record, FindWorkload(tx, id));
  if (!record) return false;
  return Turn(tx, *std::move(record), publisher).Take(lookout, stop);
}

}  // namespace serin::admin::workloads
