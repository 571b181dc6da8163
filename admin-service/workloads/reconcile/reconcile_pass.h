#pragma once

#include <cstdint>
#include <stop_token>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"
#include "admin-service/workloads/observe/cluster_reader.h"
#include "common/db/connection.h"

namespace serin::admin::workloads {

// Looks at the workload's cluster, makes at most one write there, and stores what it found. Does
// nothing if another is having its turn. Returns whether the next turn should follow at once.
//
// Fails only if the database does: trouble with the cluster is stored as the workload's. No
// transaction is open while it waits for the cluster. After a failure, `session` must be closed.
absl::StatusOr<bool> ReconcileOnce(db::Connection& session, int64_t id, const Publisher& publisher,
                                   const ClusterReader& cluster_reader,
                                   const std::stop_token& stop);

}  // namespace serin::admin::workloads
