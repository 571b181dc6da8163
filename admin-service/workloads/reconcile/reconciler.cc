#include "admin-service/workloads/reconcile/reconciler.h"

#include "absl/time/clock.h"

#include "admin-service/workloads/reconcile/reconcile_pass.h"
#include "admin-service/workloads/reconcile/reconcile_store.h"
#include "common/base/macros.h"
#include "common/base/runtime/log.h"

namespace serin::admin::workloads {
namespace {

constexpr int kReconcilers = 4;
constexpr absl::Duration kIdlePause = absl::Milliseconds(100);
constexpr absl::Duration kLongestClaim = absl::Seconds(3);
// So that a fight with another controller over an object is a slow one.
constexpr int kMostPassesInARow = 10;

}  // namespace

Reconciler::Reconciler(db::Database& database, const Publisher& publisher,
                       const ClusterReader& cluster_reader)
    : pool_(database, {.size = kReconcilers}),
      publisher_(publisher),
      cluster_reader_(cluster_reader) {
  for (int i = 0; i < kReconcilers; ++i) threads_.emplace_back([this] { Work(); });
}

Reconciler::~Reconciler() {
  stop_.request_stop();
  for (std::thread& thread : threads_) thread.join();
}

std::optional<int64_t> Reconciler::AwaitDue() {
  const std::scoped_lock lock(claim_mutex_);
  for (; !stop_.stop_requested(); absl::SleepFor(kIdlePause)) {
    std::optional<int64_t> due;
    const absl::Status status = pool_.Transact(db::Access::kWrite, absl::Now() + kLongestClaim,
                                               [&due](db::Transaction& tx) -> absl::Status {
                                                 ASSIGN_OR_RETURN(due, ClaimDueWorkload(tx));
                                                 return absl::OkStatus();
                                               });
    if (status.ok() && due) return due;
    // An unreachable database is in the log already, as the reason for not being ready.
    LOG_IF_EVERY_N(ERROR, !status.ok() && !absl::IsUnavailable(status), 100)
        << "cannot look for workloads: " << status.message();
  }
  return std::nullopt;
}

void Reconciler::Work() {
  while (const std::optional<int64_t> id = AwaitDue()) {
    bool run_again = true;
    for (int passes = 0; run_again && passes < kMostPassesInARow; ++passes) {
      const absl::Status status = pool_.WithSession(
          absl::Now() + kLongestClaim, [&](db::Connection& session) -> absl::Status {
            ASSIGN_OR_RETURN(run_again, ReconcileOnce(session, *id, publisher_, cluster_reader_,
                                                      stop_.get_token()));
            return absl::OkStatus();
          });
      LOG_IF_EVERY_N(WARNING, !status.ok(), 20) << "a workload must wait: " << status.message();
      run_again = run_again && status.ok();
    }
  }
}

}  // namespace serin::admin::workloads
