#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/base/descriptor.h"
#include "config-service/core/replica/replica.h"

namespace serin::config {

// Holds back a client that has seen a later revision than this replica's, until the database has
// been checked. One check serves everyone who was waiting when it began. Thread-safe.
class FreshnessGate {
 public:
  using Done = std::function<void(const absl::Status&)>;

  explicit FreshnessGate(const Mirror& replica);
  ~FreshnessGate();

  // What a replica answers before its first load.
  static absl::Status NotLoaded();

  // Calls `done` once, perhaps before returning. OK means that the replica has reached `revision`,
  // or that the database itself has not. REPLICA_BEHIND means that it could not find out in time.
  void Await(int64_t revision, Done done);

  // For the follower. The descriptor is readable while anyone waits for a check to begin.
  int wanted_fd() const { return wanted_fd_.get(); }
  void BeginCheck();
  void EndCheck(bool succeeded);

 private:
  struct Waiter {
    int64_t revision;
    // How many checks had begun when it arrived.
    uint64_t checks_before;
    absl::Time deadline;
    Done done;
  };

  // A check can hang for as long as the network lets it, so another thread keeps the time.
  void ExpireWaiters();

  const Mirror& replica_;
  const files::Descriptor wanted_fd_;
  absl::Mutex mutex_;
  absl::CondVar changed_;
  // By deadline.
  std::deque<Waiter> waiters_ ABSL_GUARDED_BY(mutex_);
  uint64_t checks_begun_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread expiry_thread_;
};

}  // namespace serin::config
