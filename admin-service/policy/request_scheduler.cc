#include "admin-service/policy/request_scheduler.h"

#include "absl/time/clock.h"

#include "admin-service/core/savepoint.h"
#include "admin-service/policy/lifecycle.h"
#include "common/base/runtime/log.h"

namespace serin::admin {
namespace {

constexpr absl::Duration kClockPoll = absl::Milliseconds(250);
constexpr absl::Duration kRunTimeout = absl::Seconds(30);

}  // namespace

RequestScheduler::RequestScheduler(db::Database& database, const ActionExecutor& executor)
    : pool_(database, {}), executor_(executor), thread_([this] {
        while (!stopping_.WaitForNotificationWithTimeout(RunNextDue() ? absl::ZeroDuration()
                                                                      : kClockPoll)) {
        }
      }) {}

RequestScheduler::~RequestScheduler() {
  stopping_.Notify();
  thread_.join();
}

bool RequestScheduler::RunNextDue() {
  std::optional<std::string> name;
  const absl::Status status = pool_.Transact(
      db::Access::kWrite, absl::Now() + kRunTimeout, [&](db::Transaction& tx) -> absl::Status {
        ASSIGN_OR_RETURN(name, ClaimDueRequest(tx));
        if (!name) return absl::OkStatus();
        absl::Status ran = TryInSavepoint(tx, [&]() -> absl::Status {
          ASSIGN_OR_RETURN(RequestRecord record, LockRequest(tx, *name));
          RETURN_IF_ERROR(RunIfDue(tx, executor_, record));
          return SaveRequest(tx, record);
        });
        if (IsDatabaseTrouble(ran)) return ran;
        LOG_IF(ERROR, !ran.ok()) << *name << ": " << ran.message();
        return absl::OkStatus();
      });
  LOG_IF_EVERY_N(ERROR, absl::IsInternal(status), 100)
      << "cannot look for change requests that are due: " << status.message();
  return status.ok() && name.has_value();
}

}  // namespace serin::admin
