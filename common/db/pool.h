#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/db/connection.h"

namespace serin::db {

// Shares up to `size` connections, opened as they are needed. Thread-safe.
class Pool {
 public:
  Pool(std::string url, std::string application, int size)
      : url_(std::move(url)), application_(std::move(application)), free_slots_(size) {}

  // Runs `work` in a transaction. After a deadlock, or on a connection that had died while idle, it
  // runs `work` again, so `work` must have no effect outside the transaction.
  absl::Status Transact(Access access, absl::Time deadline, Work work);

 private:
  bool HasFreeSlot() const ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return free_slots_ > 0; }
  // Takes a slot, and with it an idle connection if there is one.
  absl::StatusOr<std::unique_ptr<Connection>> Acquire(absl::Time deadline);
  void Release(std::unique_ptr<Connection> connection);
  absl::Status Attempt(std::unique_ptr<Connection>& connection, Access access, absl::Time deadline,
                       Work work);

  const std::string url_;
  const std::string application_;
  Watchdog watchdog_;
  absl::Mutex mutex_;
  int free_slots_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::unique_ptr<Connection>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::db
