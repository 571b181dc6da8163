#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "absl/time/time.h"

#include "common/db/connection.h"
#include "config-service/replica/freshness_gate.h"
#include "config-service/replica/replica.h"

namespace serin::config {

// The thread that keeps a replica in step with PostgreSQL. A notification only wakes it; it also
// checks on a timer and when the gate asks. While the database is away, the replica stays as it is.
class Follower {
 public:
  struct Options {
    std::string database_url;
    absl::Duration check_interval;
    // Called on this thread after each change.
    std::function<void(const Audiences&)> on_change;
  };

  Follower(Mirror& replica, FreshnessGate& gate, Options options);
  ~Follower();

 private:
  void Run();
  absl::StatusOr<Audiences> Check();
  absl::StatusOr<Audiences> SyncOverConnection();
  void WaitForAReasonToCheck(absl::Time last_check);
  bool WasNotified();

  Mirror& replica_;
  FreshnessGate& gate_;
  const Options options_;
  db::Watchdog watchdog_;
  std::unique_ptr<db::Connection> connection_;
  // Set by a new connection: while there was none, the database may have been restored.
  bool from_scratch_ = true;
  const int stop_fd_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace serin::config
