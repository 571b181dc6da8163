#include "admin-service/policy/request_scheduler.h"

#include "admin-service/core/savepoint.h"
#include "admin-service/policy/lifecycle.h"
#include "common/base/runtime/log.h"

namespace serin::admin {
namespace {

absl::StatusOr<DueWork> RunNextDue(const ActionExecutor& executor, db::Transaction& tx) {
  ASSIGN_OR_RETURN(const std::optional<std::string> name, ClaimDueRequest(tx));
  DueWork work;
  if (!name) {
    ASSIGN_OR_RETURN(work.next_due, TimeUntil(tx, "SELECT min(due_time) FROM change_requests"));
    return work;
  }
  absl::Status ran = TryInSavepoint(tx, [&]() -> absl::Status {
    ASSIGN_OR_RETURN(RequestRecord record, LockRequest(tx, *name));
    RETURN_IF_ERROR(RunIfDue(tx, executor, record));
    return SaveRequest(tx, record);
  });
  if (IsDatabaseTrouble(ran)) return ran;
  work.jobs.push_back({0, [name, ran](const std::stop_token&) {
                         LOG_IF(ERROR, !ran.ok()) << *name << ": " << ran.message();
                         return absl::OkStatus();
                       }});
  return work;
}

}  // namespace

WorkQueue RequestSchedule(db::Pool& pool, const ActionExecutor& executor) {
  return {.name = kRequestQueue,
          .pool = pool,
          .claim = std::bind_front(RunNextDue, std::cref(executor)),
          .claim_timeout = absl::Seconds(30)};
}

}  // namespace serin::admin
