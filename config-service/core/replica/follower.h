#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "absl/synchronization/notification.h"
#include "absl/time/time.h"

#include "common/base/clock.h"
#include "common/base/descriptor.h"
#include "common/db/connection.h"
#include "config-service/core/replica/freshness_gate.h"
#include "config-service/core/replica/replica.h"
#include "config-service/core/replica/snapshot_keeper.h"

namespace serin::config {

// What a replica has found on comparing itself with the database. As ReportComparisonRequest.
struct Comparison {
  std::string epoch;
  bool is_witness = false;
  int64_t revision = 0;
  changelog::History seen;
  // Its only entries are those that the database has lost.
  Image lost;
};

// The thread that keeps a replica in step with PostgreSQL. A notification only wakes it; it also
// checks on a timer and when the gate asks. While the database is away, the replica stays as it is.
class Follower {
 public:
  struct Options {
    std::string database_url;
    absl::Duration check_interval;
    // Empty to keep no snapshot.
    std::filesystem::path snapshot_dir;
    // Called on this thread after each change.
    std::function<void(const Topics&)> on_change;
    // The same when the admin service should know how the two compare. May be empty.
    std::function<void(Comparison)> on_comparison;
    const Clock* clock = &SystemClock();
  };

  struct Standing {
    // Why it does not follow, or does not serve.
    absl::Status trouble;
    // How many entries it has that the database has lost.
    size_t lost = 0;
  };

  Follower(Mirror& replica, FreshnessGate& gate, Options options);
  ~Follower();

  // OK once the replica has something to serve. FAILED_PRECONDITION if it never will.
  absl::Status Readiness() const;
  Standing standing() const;
  // Whether it has found the database down, and has taken what its snapshot had.
  bool has_tried_snapshot() const { return has_tried_snapshot_; }

 private:
  void Run();
  absl::StatusOr<Topics> Check();
  absl::StatusOr<Topics> SyncOverConnection();
  absl::Status Sync(db::Transaction& tx, std::optional<Topics>& changed);
  void NoteCheck(const absl::Status& outcome);
  void ReportComparison();
  void DoWithoutDatabase(const absl::Status& why);
  void WaitForAReasonToCheck(absl::Time last_check);
  bool WasNotified();

  Mirror& replica_;
  FreshnessGate& gate_;
  const Options options_;
  db::Watchdog watchdog_;
  std::unique_ptr<db::Connection> connection_;
  // Set by a new connection: while there was none, the database may have been restored.
  bool from_scratch_ = true;
  absl::Time next_thorough_check_;
  std::optional<SnapshotKeeper> snapshot_;
  absl::Status snapshot_loaded_;
  // Of its first sync with the database, or its first in a new epoch while it is withheld.
  std::optional<absl::Time> arrival_time_;
  // The database's epoch then.
  std::string arrival_epoch_;
  absl::Status may_serve_;
  // Whether it had been following and serving before the latest check.
  bool is_witness_ = false;
  int64_t reported_comparisons_ = 0;
  mutable absl::Mutex mutex_;
  Standing standing_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> has_tried_snapshot_ = false;
  // Notified once `refusal_` is set, which then stays as it is.
  absl::Notification refused_;
  absl::Status refusal_;
  const files::Descriptor stop_fd_;
  std::atomic<bool> stopping_ = false;
  std::jthread thread_;
};

}  // namespace serin::config
