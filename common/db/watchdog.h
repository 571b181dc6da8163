#pragma once

#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

namespace serin::db {

// Shuts down a socket whose owner has waited on it past a deadline, which wakes the owner with an
// error. libpq has no time-out of its own for a server that is reachable but frozen. Thread-safe.
class Watchdog {
 public:
  // Watches `socket` for as long as it exists.
  class Watch {
   public:
    Watch(Watchdog& watchdog, int socket, absl::Time deadline);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

   private:
    Watchdog& watchdog_;
    // A duplicate, because libpq closes a broken socket and its number could then be another's.
    const int socket_;
  };

  Watchdog();
  ~Watchdog() { stopping_.Notify(); }

  // From now on, every deadline counts as passed.
  void GiveUp();

 private:
  void CutOverdue();

  absl::Mutex mutex_;
  absl::flat_hash_map<int, absl::Time> deadlines_ ABSL_GUARDED_BY(mutex_);
  bool given_up_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Notification stopping_;
  std::jthread thread_;
};

}  // namespace serin::db
