#include "admin-service/workloads/reconcile/reconcile_pass.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/time/clock.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/savepoint.h"
#include "admin-service/workloads/canary_branch.h"
#include "admin-service/workloads/changes.h"
#include "admin-service/workloads/observe/status.h"
#include "admin-service/workloads/reconcile/reconcile_store.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/base/runtime/log.h"

namespace serin::admin::workloads {
namespace {

// For all its calls to the cluster. TryTakeTurn's limit on silence must be longer.
constexpr absl::Duration kLongestLook = absl::Seconds(20);
constexpr absl::Duration kLongestTransaction = absl::Seconds(30);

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

absl::Status InSession(db::Connection& session, db::Work work) {
  return session.Transact(db::Access::kWrite, absl::Now() + kLongestTransaction, work);
}

class Turn {
 public:
  Turn(db::Connection& session, WorkloadRecord record, const Publisher& publisher)
      : session_(session), record_(std::move(record)), publisher_(publisher) {}

  absl::StatusOr<bool> Take(const ClusterReader& cluster_reader, const std::stop_token& stop) {
    const std::string last_message = sight().message();
    const bool with_pods = !sight().settled() || record_.blueprint.intent.has_canary();
    absl::StatusOr<ClusterReader::Visit> visit =
        cluster_reader.Look(record_.blueprint, with_pods, absl::Now() + kLongestLook, stop);
    // Being cut short says nothing of the cluster.
    if (stop.stop_requested()) return false;
    RETURN_IF_ERROR(InSession(session_, [&](db::Transaction& tx) { return Plan(tx, visit); }));
    if (write_) {
      const absl::Status applied = kube::Guarded([&] { return Apply(visit->api, *write_); });
      if (stop.stop_requested()) return false;
      RETURN_IF_ERROR(Absorb(applied));
      RETURN_IF_ERROR(InSession(session_, [this](db::Transaction& tx) { return End(tx); }));
    }
    LOG_IF(WARNING, sight().trouble() != v1::Workload::TROUBLE_UNSPECIFIED &&
                        sight().message() != last_message)
        << record_.blueprint.name.str() << ": " << Quote(sight().message(), kMostLoggedBytes);
    return goes_on_;
  }

 private:
  Sight& sight() { return record_.sight; }

  // Stores a failure that is the cluster's, and returns any other.
  absl::Status Absorb(const absl::Status& status) {
    if (!IsTheClustersFault(status)) return status;
    TakeInFailure(status, sight());
    return absl::OkStatus();
  }

  // Ends the turn, unless there is a write to make first.
  absl::Status Plan(db::Transaction& tx, const absl::StatusOr<ClusterReader::Visit>& visit) {
    // Nothing would try this again at once.
    RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL lock_timeout = 0"));
    ASSIGN_OR_RETURN(now_, DatabaseTime(tx));
    if (sight().start_micros() == 0) sight().set_start_micros(absl::ToUnixMicros(now_));
    RETURN_IF_ERROR(
        Absorb(visit.ok() ? kube::Guarded([&] { return Act(tx, *visit); }) : visit.status()));
    return write_ ? absl::OkStatus() : End(tx);
  }

  absl::Status End(db::Transaction& tx) {
    ASSIGN_OR_RETURN(const absl::Duration rest, Rest(tx));
    return EndTurn(tx, record_, rest);
  }

  absl::Status Act(db::Transaction& tx, const ClusterReader::Visit& visit) {
    const Situation situation(record_.blueprint, visit.scene);
    TakeIn(situation, now_, sight());
    BranchNews news;
    if (!sight().settled()) {
      ASSIGN_OR_RETURN(news, NewsOfBranch(tx, record_));
    }
    const Needed step = NextStep(situation, news, sight(), now_);
    if (!step) return sight().settled() ? absl::OkStatus() : Settle(tx);

    // A rescued canary gets its traffic back when it is well again.
    if (record_.blueprint.intent.has_canary()) sight().set_settled(false);
    sight().set_message(step->message);
    sight().set_trouble(step->trouble);
    wait_left_ = step->rest;
    if (!step->write) return absl::OkStatus();
    goes_on_ = true;
    // This also shows that the session, and so the turn, is still there.
    ASSIGN_OR_RETURN(const bool is_wanted, IsUnchanged(tx, record_, /*lock=*/false));
    if (is_wanted) write_ = step->write;
    return absl::OkStatus();
  }

  absl::Status Apply(kube::Api& api, const kube::Mutation& mutation) {
    const absl::StatusOr<bool> applied = api.Apply(mutation);
    LOG_IF(INFO, applied.value_or(false))
        << record_.blueprint.name.str() << ": " << mutation.Describe();
    goes_on_ = applied.ok();
    return applied.status();
  }

  absl::Status Settle(db::Transaction& tx) {
    ASSIGN_OR_RETURN(const bool is_wanted, IsUnchanged(tx, record_, /*lock=*/true));
    if (!is_wanted) return absl::OkStatus();
    WorkloadRecord concluded = record_;
    absl::Status status = Attempt(tx, [&] { return Conclude(tx, publisher_, concluded); });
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

  absl::StatusOr<absl::Duration> Rest(db::Transaction& tx) {
    const Intent& intent = record_.blueprint.intent;
    // The caller goes on by itself. This is for when it has done so too often, or dies.
    if (goes_on_) return kCanaryWatch;
    if (sight().settled()) {
      const absl::Status unsteered = CheckRolloutHasEnded(tx, "", intent.rollout());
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

  db::Connection& session_;
  WorkloadRecord record_;
  const Publisher& publisher_;
  absl::Time now_;
  absl::Duration wait_left_ = absl::InfiniteDuration();
  std::optional<kube::Mutation> write_;
  bool goes_on_ = false;
};

}  // namespace

absl::StatusOr<bool> TakeTurn(db::Connection& session, int64_t id, const Publisher& publisher,
                              const ClusterReader& cluster_reader, const std::stop_token& stop) {
  std::optional<WorkloadRecord> record;
  RETURN_IF_ERROR(InSession(session, [&](db::Transaction& tx) -> absl::Status {
    ASSIGN_OR_RETURN(const bool is_ours, TryTakeTurn(tx, id));
    if (!is_ours) return absl::OkStatus();
    ASSIGN_OR_RETURN(record, FindWorkload(tx, id));
    return absl::OkStatus();
  }));
  bool goes_on = false;
  if (record) {
    ASSIGN_OR_RETURN(goes_on,
                     Turn(session, *std::move(record), publisher).Take(cluster_reader, stop));
  }
  RETURN_IF_ERROR(InSession(session, LetGoOfTurn));
  return goes_on;
}

}  // namespace serin::admin::workloads
