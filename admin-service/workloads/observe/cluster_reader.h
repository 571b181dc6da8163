#pragma once

#include <map>
#include <stop_token>
#include <string>

#include "absl/base/thread_annotations.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "admin-service/workloads/observe/observed_objects.h"
#include "common/base/clock.h"
#include "common/db/transaction.h"

namespace serin::admin::workloads {

// Reads a workload's objects from its cluster. While a cluster cannot be reached, one caller at a
// time tries it and the rest get the last failure at once, so that it holds up no other cluster's
// work. Thread-safe.
class ClusterReader {
 public:
  struct Result {
    // For a write that follows the read, under the same deadline.
    kube::Api api;
    ObservedObjects objects;
  };

  // `clusters` must outlive it.
  ClusterReader(const kube::Clusters& clusters, const Clock& clock)
      : clusters_(clusters), clock_(clock) {}

  absl::StatusOr<Result> Observe(const DesiredState& desired, bool with_pods, absl::Time deadline,
                                 const std::stop_token& stop) const;
  // Observes with a short timeout, outside the handler's transaction, which rolls back and runs
  // again. The outer error is the transaction's, and the inner one the cluster's.
  absl::StatusOr<const absl::StatusOr<ObservedObjects>*> ObserveForHandler(
      db::Transaction& tx, const DesiredState& desired) const;

 private:
  struct Outage {
    absl::Status failure;
    absl::Time next_try;
  };

  absl::Status Admit(const std::string& cluster, absl::Time deadline) const;

  const kube::Clusters& clusters_;
  const Clock& clock_;
  mutable absl::Mutex mutex_;
  mutable std::map<std::string, Outage> outages_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::admin::workloads
