#pragma once

#include <cstdint>
#include <string>

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/workers.h"
#include "admin-service/workloads/observe/cluster_reader.h"

namespace serin::admin::workloads {

// Reconciles the workloads that are due. It has connections of its own, so that a flood of calls
// cannot hold up a retraction.
class Reconciler {
 public:
  // `publisher` and `cluster_reader` must outlive it.
  Reconciler(db::Database& database, const Publisher& publisher,
             const ClusterReader& cluster_reader);

  WorkQueue queue();

 private:
  absl::StatusOr<DueWork> Claim(db::Transaction& tx);
  absl::Status Reconcile(int64_t id, const std::stop_token& stop);

  db::Pool pool_;
  const Publisher& publisher_;
  const ClusterReader& cluster_reader_;
};

}  // namespace serin::admin::workloads
