#include "admin-service/policy/request_scheduler.h"

#include "admin-service/core/savepoint.h"
#include "admin-service/policy/lifecycle.h"
#include "common/base/runtime/log.h"

namespace serin::admin {
namespace {

absl::StatusOr<DueWork> RunNextDue(const ActionExecutor& executor, db::Transaction& tx) {
  ASSIGN_OR_RETURN(const std::optional<std::string> name, ClaimDueRequest(tx));
  if (!name) return NothingDueUntil(tx, "SELECT min(due_time) FROM change_requests");
  absl::Status ran = TryInSavepoint(tx, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(RequestRecord record, LockRequest(tx, *name));
    RETURN_IF_ERROR(RunIfDue(tx, executor, record));
    return SaveRequest(tx, record);
  });
  if (IsDatabaseTrouble(ran)) return ran;
  // A job runs only after the commit, and has the queue look again at once.
  const auto report = [name, ran](const std::stop_token& /*stop*/) {
    LOG_IF(ERROR, !ran.ok()) << *name << ": " << ran.message();
    return absl::OkStatus();
  };
  return DueWork{{{0, report}}};
}

}  // namespace

WorkQueue RequestSchedule(db::Pool& pool, const ActionExecutor& executor) {
  return {.name = kRequestQueue,
          .pool = pool,
          .claim = std::bind_front(RunNextDue, std::cref(executor)),
          .claim_timeout = absl::Seconds(30)};
}

}  // namespace serin::admin
