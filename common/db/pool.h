#pragma once

#include <cstddef>
#include <string>

#include "absl/time/time.h"

#include "common/base/runtime/fair_semaphore.h"
#include "common/db/database.h"

namespace serin::db {

// A quota of a Database's connections, for one kind of work. Neither another pool's load nor one
// tenant's can use it up. Thread-safe.
//
// A transaction that waits for a lock soon gives its connection back, and is retried with a longer
// lock timeout. Such retries share a quarter of the pool, or half if it is urgent.
class Pool {
 public:
  struct Options {
    size_t size = 1;
    // The most that one tenant may use at once. 0 for all.
    size_t share = 0;
    // Goes first when PostgreSQL has no connection to spare, and waits longer for a lock.
    bool urgent = false;
  };

  // `database` must outlive it.
  Pool(Database& database, Options options);

  // Runs `work` in a transaction. It runs `work` again after a deadlock or a wait for a lock, on a
  // connection that had died while idle, and if `work` calls RestartAfter. So `work` must have no
  // effect outside the transaction. An exception from it becomes an INTERNAL error.
  absl::Status Transact(Access access, absl::Time deadline, Work work,
                        const std::string& tenant = "");

  // For work that keeps a session's lock through several transactions, and repeats nothing. If it
  // fails, the connection is closed.
  absl::Status WithSession(absl::Time deadline, absl::FunctionRef<absl::Status(Connection&)> work);

  // How many transactions have yet to begin, or to begin again.
  size_t waiting() const { return slots_.waiting() + lock_waits_.waiting(); }

 private:
  class Run;

  absl::Status Attempt(Run& run, Access access, absl::Time deadline, Work work,
                       const std::string& tenant);

  Database& database_;
  const bool urgent_;
  net::FairSemaphore slots_;
  net::FairSemaphore lock_waits_;
};

}  // namespace serin::db
