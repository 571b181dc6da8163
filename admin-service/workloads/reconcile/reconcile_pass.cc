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

// For all of a pass's calls to the cluster. TryLockForReconcile's session timeout must be longer.
constexpr absl::Duration kClusterTimeout = absl::Seconds(20);
constexpr absl::Duration kLongestTransaction = absl::Seconds(30);

constexpr absl::Duration kShortestRequeue = absl::Milliseconds(100);
constexpr absl::Duration kLongestBusyRequeue = absl::Seconds(2);
constexpr absl::Duration kLongestTroubledRequeue = absl::Seconds(10);
constexpr absl::Duration kCanaryResync = absl::Seconds(1);
constexpr absl::Duration kStableResync = absl::Seconds(30);
constexpr size_t kMostLoggedBytes = 600;

bool IsTheClustersFault(const absl::Status& result) {
  return HasReason(result, reasons::kClusterRefused) ||
         HasReason(result, reasons::kClusterUnreachable);
}

absl::Status InSession(db::Connection& session, db::Work work) {
  return session.Transact(db::Access::kWrite, absl::Now() + kLongestTransaction, work);
}

class ReconcilePass {
 public:
  ReconcilePass(db::Connection& session, WorkloadRecord record, const Publisher& publisher)
      : session_(session), record_(std::move(record)), publisher_(publisher) {}

  absl::StatusOr<bool> Run(const ClusterReader& cluster_reader, const std::stop_token& stop) {
    const std::string last_message = status().message();
    const bool with_pods = !status().settled() || record_.desired.spec.has_canary();
    absl::StatusOr<ClusterReader::Result> read =
        cluster_reader.Observe(record_.desired, with_pods, absl::Now() + kClusterTimeout, stop);
    // Being cut short says nothing of the cluster.
    if (stop.stop_requested()) return false;
    RETURN_IF_ERROR(InSession(session_, [&](db::Transaction& tx) { return Plan(tx, read); }));
    if (write_) {
      const absl::Status applied = kube::CatchJsonErrors([&] { return Apply(read->api, *write_); });
      if (stop.stop_requested()) return false;
      RETURN_IF_ERROR(RecordIfClustersFault(applied));
      RETURN_IF_ERROR(InSession(session_, [this](db::Transaction& tx) { return End(tx); }));
    }
    LOG_IF(WARNING, status().trouble() != v1::Workload::TROUBLE_UNSPECIFIED &&
                        status().message() != last_message)
        << record_.desired.name.str() << ": " << Quote(status().message(), kMostLoggedBytes);
    return run_again_;
  }

 private:
  WorkloadStatus& status() { return record_.status; }

  // Stores a failure that is the cluster's, and returns any other.
  absl::Status RecordIfClustersFault(const absl::Status& result) {
    if (!IsTheClustersFault(result)) return result;
    RecordFailure(result, status());
    return absl::OkStatus();
  }

  // Ends the pass, unless there is a write to make first.
  absl::Status Plan(db::Transaction& tx, const absl::StatusOr<ClusterReader::Result>& read) {
    // Wait for locks, since nothing would retry this transaction at once.
    RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL lock_timeout = 0"));
    ASSIGN_OR_RETURN(now_, DatabaseTime(tx));
    if (status().start_micros() == 0) status().set_start_micros(absl::ToUnixMicros(now_));
    RETURN_IF_ERROR(RecordIfClustersFault(
        read.ok() ? kube::CatchJsonErrors([&] { return Act(tx, *read); }) : read.status()));
    return write_ ? absl::OkStatus() : End(tx);
  }

  absl::Status End(db::Transaction& tx) {
    ASSIGN_OR_RETURN(const absl::Duration requeue_after, RequeueAfter(tx));
    return SaveStatus(tx, record_, requeue_after);
  }

  absl::Status Act(db::Transaction& tx, const ClusterReader::Result& read) {
    const ObservedState observed(record_.desired, read.objects);
    UpdateStatus(observed, now_, status());
    CanaryBranchStatus branch_status;
    if (!status().settled()) {
      ASSIGN_OR_RETURN(branch_status, LoadCanaryBranchStatus(tx, record_));
    }
    const MaybeAction action = NextAction(observed, branch_status, status(), now_);
    if (!action) return status().settled() ? absl::OkStatus() : Settle(tx);

    // So that a canary whose traffic RepairRoutes took away gets it back once it is healthy.
    if (record_.desired.spec.has_canary()) status().set_settled(false);
    status().set_message(action->message);
    status().set_trouble(action->trouble);
    wait_left_ = action->requeue_after;
    if (!action->write) return absl::OkStatus();
    run_again_ = true;
    // This also shows that the session, and so the lock, is still there.
    ASSIGN_OR_RETURN(const bool is_wanted, IsUnchanged(tx, record_, /*lock=*/false));
    if (is_wanted) write_ = action->write;
    return absl::OkStatus();
  }

  absl::Status Apply(kube::Api& api, const kube::ObjectWrite& write) {
    const absl::StatusOr<bool> applied = api.Apply(write);
    LOG_IF(INFO, applied.value_or(false)) << record_.desired.name.str() << ": " << write.Describe();
    run_again_ = applied.ok();
    return applied.status();
  }

  absl::Status Settle(db::Transaction& tx) {
    ASSIGN_OR_RETURN(const bool is_wanted, IsUnchanged(tx, record_, /*lock=*/true));
    if (!is_wanted) return absl::OkStatus();
    WorkloadRecord finished = record_;
    absl::Status result =
        TryInSavepoint(tx, [&] { return FinishChange(tx, publisher_, finished); });
    if (IsDatabaseTrouble(result)) return result;
    if (!result.ok()) {
      RecordFailure(result, status());
      return absl::OkStatus();
    }
    record_ = std::move(finished);
    status().set_settled(true);
    status().clear_message();
    status().clear_trouble();
    return absl::OkStatus();
  }

  absl::StatusOr<absl::Duration> RequeueAfter(db::Transaction& tx) {
    const WorkloadSpec& spec = record_.desired.spec;
    // The caller runs again by itself. This is for when it has done so too often, or dies.
    if (run_again_) return kCanaryResync;
    if (status().settled()) {
      const absl::Status unsteered = CheckRolloutHasEnded(tx, "", spec.rollout());
      if (!HasReason(unsteered, reasons::kRolloutInProgress)) RETURN_IF_ERROR(unsteered);
      return spec.has_canary() || !unsteered.ok() ? kCanaryResync : kStableResync;
    }
    // What has taken long is unlikely to end in the next moment.
    const absl::Duration backoff = (now_ - absl::FromUnixMicros(status().start_micros())) / 10;
    if (status().trouble() != v1::Workload::TROUBLE_UNSPECIFIED) {
      return std::clamp(backoff, kCanaryResync, kLongestTroubledRequeue);
    }
    if (wait_left_ != absl::InfiniteDuration()) return std::min(wait_left_, kCanaryResync);
    return std::clamp(backoff, kShortestRequeue, kLongestBusyRequeue);
  }

  db::Connection& session_;
  WorkloadRecord record_;
  const Publisher& publisher_;
  absl::Time now_;
  absl::Duration wait_left_ = absl::InfiniteDuration();
  std::optional<kube::ObjectWrite> write_;
  bool run_again_ = false;
};

}  // namespace

absl::StatusOr<bool> ReconcileOnce(db::Connection& session, int64_t id, const Publisher& publisher,
                                   const ClusterReader& cluster_reader,
                                   const std::stop_token& stop) {
  std::optional<WorkloadRecord> record;
  RETURN_IF_ERROR(InSession(session, [&](db::Transaction& tx) -> absl::Status {
    ASSIGN_OR_RETURN(const bool is_ours, TryLockForReconcile(tx, id));
    if (!is_ours) return absl::OkStatus();
    ASSIGN_OR_RETURN(record, FindWorkload(tx, id));
    return absl::OkStatus();
  }));
  bool run_again = false;
  if (record) {
    ASSIGN_OR_RETURN(
        run_again, ReconcilePass(session, *std::move(record), publisher).Run(cluster_reader, stop));
  }
  RETURN_IF_ERROR(InSession(session, UnlockAfterReconcile));
  return run_again;
}

}  // namespace serin::admin::workloads
