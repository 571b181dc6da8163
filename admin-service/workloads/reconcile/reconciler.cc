#include "admin-service/workloads/reconcile/reconciler.h"

#include "absl/time/clock.h"

#include "admin-service/workloads/reconcile/reconcile_pass.h"
#include "admin-service/workloads/reconcile/reconcile_store.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {
namespace {

constexpr int kReconcilers = 4;
constexpr absl::Duration kLongestClaim = absl::Seconds(3);
// So that a fight with another controller over an object is a slow one.
constexpr int kMostPassesInARow = 10;

}  // namespace

Reconciler::Reconciler(db::Database& database, const Publisher& publisher,
                       const ClusterReader& cluster_reader)
    : pool_(database, {.size = kReconcilers}),
      publisher_(publisher),
      cluster_reader_(cluster_reader) {}

WorkQueue Reconciler::queue() {
  return {.name = kWorkloadQueue,
          .pool = pool_,
          .claim = std::bind_front(&Reconciler::Claim, this),
          .threads = kReconcilers,
          .claim_timeout = kLongestClaim};
}

absl::StatusOr<DueWork> Reconciler::Claim(db::Transaction& tx) {
  ASSIGN_OR_RETURN(const std::optional<int64_t> id, ClaimDueWorkload(tx));
  DueWork work;
  if (id) {
    work.jobs.push_back({*id, std::bind_front(&Reconciler::Reconcile, this, *id)});
  } else {
    ASSIGN_OR_RETURN(work.next_due, TimeUntil(tx, "SELECT min(wake_time) FROM workloads"));
  }
  return work;
}

absl::Status Reconciler::Reconcile(int64_t id, const std::stop_token& stop) {
  bool run_again = true;
  const auto pass = [&](db::Connection& session) -> absl::Status {
    ASSIGN_OR_RETURN(run_again, ReconcileOnce(session, id, publisher_, cluster_reader_, stop));
    return absl::OkStatus();
  };
  for (int passes = 0; run_again && passes < kMostPassesInARow; ++passes) {
    RETURN_IF_ERROR(pool_.WithSession(absl::Now() + kLongestClaim, pass));
  }
  return absl::OkStatus();
}

}  // namespace serin::admin::workloads
