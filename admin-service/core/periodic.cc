#include "admin-service/core/periodic.h"

#include <utility>

#include "absl/time/clock.h"

#include "common/base/runtime/log.h"

namespace serin::admin {

Periodic::Periodic(db::Database& database, std::string purpose, absl::Duration interval,
                   std::function<absl::Status(db::Transaction&)> work)
    : pool_(database, {.urgent = true}),
      thread_([this, purpose = std::move(purpose), interval, work = std::move(work)] {
        absl::Status last;
        do {
          const absl::Status status =
              pool_.Transact(db::Access::kWrite, absl::Now() + absl::Seconds(10), work);
          // An unreachable database is in the log already, as the reason for not being ready.
          LOG_IF(ERROR, !status.ok() && !absl::IsUnavailable(status) && status != last)
              << "cannot " << purpose << ": " << status.message();
          last = status;
        } while (!stopping_.WaitForNotificationWithTimeout(interval));
      }) {}

Periodic::~Periodic() {
  stopping_.Notify();
  thread_.join();
}

}  // namespace serin::admin
