#pragma once

#include <cstdint>
#include <stop_token>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"
#include "admin-service/workloads/observe/cluster_reader.h"
#include "common/db/connection.h"

namespace serin::admin::workloads {

// Observes the workload's cluster, makes at most one write there, and stores the status. Does
// nothing if another thread or replica is reconciling it. Returns whether to run again at once.
//
// Fails only if the database does: trouble with the cluster goes into the status. No transaction is
// open while it waits for the cluster. After a failure, `session` must be closed.
absl::StatusOr<bool> ReconcileOnce(db::Connection& session, int64_t id, const Publisher& publisher,
                                   const ClusterReader& cluster_reader,
                                   const std::stop_token& stop);

}  // namespace serin::admin::workloads
