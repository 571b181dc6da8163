#include "admin-service/workloads/reconcile/reconciler.h"

#include "absl/time/clock.h"

#include "admin-service/core/pools.h"
#include "admin-service/workloads/reconcile/reconcile_pass.h"
#include "admin-service/workloads/reconcile/reconcile_store.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {
namespace {

constexpr absl::Duration kLongestClaim = absl::Seconds(3);
// So that a fight with another controller over an object is a slow one.
constexpr int kMostPassesInARow = 10;

}  // namespace

WorkQueue WorkloadReconciliation(db::Pool& pool, const Publisher& publisher,
                                 const ClusterReader& cluster_reader) {
  const auto reconcile = [&](int64_t id, const std::stop_token& stop) -> absl::Status {
    bool run_again = true;
    const auto pass = [&](db::Connection& session) -> absl::Status {
      ASSIGN_OR_RETURN(run_again, ReconcileOnce(session, id, publisher, cluster_reader, stop));
      return absl::OkStatus();
    };
    for (int passes = 0; run_again && passes < kMostPassesInARow; ++passes) {
      RETURN_IF_ERROR(pool.WithSession(absl::Now() + kLongestClaim, pass));
    }
    return absl::OkStatus();
  };
  const auto claim = [reconcile](db::Transaction& tx) -> absl::StatusOr<DueWork> {
    ASSIGN_OR_RETURN(const std::optional<int64_t> id, ClaimDueWorkload(tx));
    if (id) return DueWork{{{*id, std::bind_front(reconcile, *id)}}};
    return NothingDueUntil(tx, "SELECT min(wake_time) FROM workloads");
  };
  return {.name = kWorkloadQueue,
          .pool = pool,
          .claim = claim,
          .threads = Pools::kReconcilers,
          .claim_timeout = kLongestClaim};
}

}  // namespace serin::admin::workloads
