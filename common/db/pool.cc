#include "common/db/pool.h"

#include "absl/time/clock.h"

#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::db {

absl::Status Pool::Transact(Access access, absl::Time deadline, Work work) {
  constexpr int kMostAttempts = 5;
  ASSIGN_OR_RETURN(std::unique_ptr<Connection> connection, Acquire(deadline));
  absl::Status status;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const bool reused = connection != nullptr;
    status = Attempt(connection, access, deadline, work);
    const bool worth_repeating = HasReason(status, reasons::kDatabaseConflict) ||
                                 (reused && HasReason(status, reasons::kDatabaseUnavailable));
    if (!worth_repeating || absl::Now() >= deadline) break;
  }
  Release(std::move(connection));
  return status;
}

absl::Status Pool::Attempt(std::unique_ptr<Connection>& connection, Access access,
                           absl::Time deadline, Work work) {
  if (connection == nullptr) {
    ASSIGN_OR_RETURN(connection, Connection::Open(url_, application_, watchdog_));
  }
  absl::Status status = connection->Transact(access, deadline, work);
  if (connection->broken()) connection.reset();
  return status;
}

absl::StatusOr<std::unique_ptr<Connection>> Pool::Acquire(absl::Time deadline) {
  const absl::MutexLock lock(&mutex_);
  const absl::Condition slot_is_free(this, &Pool::HasFreeSlot);
  if (!mutex_.AwaitWithDeadline(slot_is_free, deadline)) {
    return Error(reasons::kDatabaseUnavailable, "every connection to PostgreSQL is busy");
  }
  --free_slots_;
  std::unique_ptr<Connection> connection;
  if (!idle_.empty()) {
    connection = std::move(idle_.back());
    idle_.pop_back();
  }
  return connection;
}

void Pool::Release(std::unique_ptr<Connection> connection) {
  const absl::MutexLock lock(&mutex_);
  ++free_slots_;
  if (connection != nullptr) idle_.push_back(std::move(connection));
}

}  // namespace serin::db
