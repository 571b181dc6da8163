#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "common/db/watchdog.h"

namespace serin::db {

// A connection to PostgreSQL, for one thread at a time. It never reconnects, so that a listener
// cannot miss notifications unawares: once it is broken, open another.
//
// Errors are DATABASE_UNAVAILABLE or DATABASE_CONFLICT if nothing was written and trying again may
// help, and OUTCOME_UNKNOWN if the connection broke during a commit.
class Connection {
 public:
  // `url` is anything libpq takes. `application` names us in pg_stat_activity. `watchdog` must
  // outlive the connection. A `lock_timeout` of zero is none. FAILED_PRECONDITION if `url` leads to
  // a pooler that does not give each connection a session of its own.
  static absl::StatusOr<std::unique_ptr<Connection>> Open(const std::string& url,
                                                          const std::string& application,
                                                          Watchdog& watchdog,
                                                          absl::Duration lock_timeout = {});
  virtual ~Connection() = default;

  // Breaks the connection if the transaction is still running at `deadline`.
  virtual absl::Status Transact(Access access, absl::Time deadline, Work work) = 0;
  virtual bool broken() const = 0;

  virtual absl::Status Listen(const std::string& channel) = 0;
  // The payloads that have arrived since the last call. Does not wait.
  virtual absl::StatusOr<std::vector<std::string>> TakeNotifications() = 0;
  // Becomes readable when a notification may have arrived.
  virtual int socket() const = 0;
};

// Whether a statement's DATABASE_CONFLICT is that it gave up waiting for a lock.
bool IsLockTimeout(const absl::Status& failure);

}  // namespace serin::db
