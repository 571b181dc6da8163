#pragma once

#include <functional>
#include <string>
#include <thread>

#include "absl/synchronization/notification.h"

#include "common/db/pool.h"

namespace serin::admin {

// Runs `work` in a transaction at once and then after each `interval`, until it is destroyed. Every
// admin replica runs its own, so the work must be safe to run concurrently.
class Periodic {
 public:
  // `purpose` follows "cannot" in the log.
  Periodic(db::Database& database, std::string purpose, absl::Duration interval,
           std::function<absl::Status(db::Transaction&)> work);
  ~Periodic();

 private:
  db::Pool pool_;
  absl::Notification stopping_;
  std::thread thread_;
};

}  // namespace serin::admin
