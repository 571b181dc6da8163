#pragma once

#include <string>
#include <thread>

#include "absl/synchronization/notification.h"

#include "admin-service/policy/action_executor.h"
#include "common/db/pool.h"

namespace serin::admin {

// Applies and reverts change requests at their times, until it is destroyed. Every replica has one.
// A request changes state in the transaction that makes its change, so no change is made twice.
class RequestScheduler {
 public:
  RequestScheduler(db::Database& database, const ActionExecutor& executor);
  ~RequestScheduler();

 private:
  // Returns whether a request was due.
  bool RunNextDue();

  db::Pool pool_;
  const ActionExecutor& executor_;
  absl::Notification stopping_;
  std::thread thread_;
};

}  // namespace serin::admin
