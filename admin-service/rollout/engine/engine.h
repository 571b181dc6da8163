#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

#include "admin-service/rollout/engine/driver.h"
#include "admin-service/rollout/engine/lease_store.h"

namespace serin::admin {

// The threads that drive this replica's share of the rollouts. It has connections of its own, so a
// flood of calls cannot hold up a rollback.
class Engine {
 public:
  // `holder` names this process in its leases. `registry` must outlive the engine.
  Engine(db::Database& database, const StageRegistry& registry, std::string holder);
  // Hands its rollouts to the other replicas.
  ~Engine();

 private:
  struct DriverEntry {
    std::unique_ptr<Driver> driver;
    bool busy = false;
  };

  void Dispatch();
  // Returns the drivers that are no longer needed.
  std::vector<std::unique_ptr<Driver>> Assign(const std::vector<LeaseOffer>& offers)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Work();
  bool HasWorkOrStops() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    return stopping_ || !queue_.empty();
  }

  db::Pool pool_;
  const StageRegistry& registry_;
  const std::string holder_;

  absl::Mutex mutex_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::map<int64_t, DriverEntry> drivers_ ABSL_GUARDED_BY(mutex_);
  std::deque<int64_t> queue_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::thread> threads_;
};

}  // namespace serin::admin
