#pragma once

#include <deque>
#include <future>
#include <list>
#include <memory>
#include <string>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/db/connection.h"

namespace serin::db {

// A process's connections to PostgreSQL, which all its pools draw on. They are opened as they are
// needed, and closed when they are not. If PostgreSQL will give no more, callers queue for those
// that are open. Thread-safe.
class Database {
 public:
  // How long a statement waits for a lock, unless its transaction says otherwise.
  static constexpr absl::Duration kLockTimeout = absl::Milliseconds(100);

  struct LeaseOptions {
    // Goes before the others that are waiting.
    bool urgent = false;
    // Tries a new connection first, since the idle ones may all be dead.
    bool fresh = false;
    absl::Time deadline;
  };

  // Exclusive use of one connection, which goes back to the Database on destruction.
  class Lease {
   public:
    Lease(Database& database, std::unique_ptr<Connection> connection, bool reused)
        : database_(database), connection_(std::move(connection)), reused_(reused) {}
    Lease(Lease&&) = default;
    ~Lease();

    Connection& operator*() const { return *connection_; }
    // Whether it was idle before, and so may have died unnoticed.
    bool reused() const { return reused_; }
    // Has destruction close the connection, which releases whatever its session holds.
    void Discard() { discarded_ = true; }

   private:
    Database& database_;
    std::unique_ptr<Connection> connection_;
    bool reused_;
    bool discarded_ = false;
  };

  Database(std::string url, std::string application)
      : url_(std::move(url)), application_(std::move(application)) {}
  ~Database() { watchdog_.GiveUp(); }

  absl::StatusOr<Lease> Take(const LeaseOptions& options);
  // Whether a caller has lately been refused a connection, or kept waiting for one.
  bool IsShortOfConnections();

 private:
  struct Idle {
    std::unique_ptr<Connection> connection;
    absl::Time since;
  };

  absl::StatusOr<Lease> Open();
  // `connection` is null if it has been closed.
  void TakeBack(std::unique_ptr<Connection> connection);
  // Null at the deadline, or as soon as there is no connection to wait for.
  std::unique_ptr<Connection> AwaitIdle(const LeaseOptions& options);
  // A pooler may keep a new connection waiting, while one that is open becomes free.
  void OpenInBackground() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool HasAny();

  const std::string url_;
  const std::string application_;
  Watchdog watchdog_;
  absl::Mutex mutex_;
  int open_ ABSL_GUARDED_BY(mutex_) = 0;
  int opening_ ABSL_GUARDED_BY(mutex_) = 0;
  int waiters_ ABSL_GUARDED_BY(mutex_) = 0;
  int urgent_waiters_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::Time refusal_time_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  absl::Time long_wait_time_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  // The longest idle first.
  std::deque<Idle> idle_ ABSL_GUARDED_BY(mutex_);
  // Last, so that they have ended before the rest goes.
  std::list<std::future<void>> openers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::db
