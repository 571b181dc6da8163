#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "admin-service/config/releases/publisher.h"
#include "admin-service/workloads/observe/cluster_reader.h"
#include "common/db/pool.h"

namespace serin::admin::workloads {

// The threads that reconcile due workloads, until this is destroyed. Every admin replica has one,
// with connections of its own, so that a flood of calls cannot hold up a retraction.
class Reconciler {
 public:
  // `publisher` and `cluster_reader` must outlive it.
  Reconciler(db::Database& database, const Publisher& publisher,
             const ClusterReader& cluster_reader);
  ~Reconciler();

 private:
  void Work();
  // The id of a workload that is due. Unset once the reconciler is stopping.
  std::optional<int64_t> AwaitDue();

  db::Pool pool_;
  const Publisher& publisher_;
  const ClusterReader& cluster_reader_;
  std::stop_source stop_;
  // Held by the one idle thread that asks the database for work.
  std::mutex claim_mutex_;
  std::vector<std::thread> threads_;
};

}  // namespace serin::admin::workloads
