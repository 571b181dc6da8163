#pragma once

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/workers.h"
#include "admin-service/workloads/observe/cluster_reader.h"

namespace serin::admin::workloads {

// Reconciles the workloads that are due. All three must outlive the queue.
WorkQueue WorkloadReconciliation(db::Pool& pool, const Publisher& publisher,
                                 const ClusterReader& cluster_reader);

}  // namespace serin::admin::workloads
