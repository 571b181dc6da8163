#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "config-service/replica/log_cursor.h"

namespace serin::config {

// Whether a replica that has been waiting in this epoch from `since` on may begin to serve.
// After a restore it must not serve the old state beside replicas that remember a later one.
// RESTORE_PENDING if it has to wait.
absl::Status CheckMayServe(db::Transaction& tx, const LogCursor& cursor, absl::Time since,
                           bool is_first_try);
// The part of that which also holds for one that has begun to serve.
absl::Status CheckLacksNothing(db::Transaction& tx, const LogCursor& cursor);

// Whether one that began to serve in `epoch` has started since the database last went back. It may
// have begun to serve before any replica that remembers more was heard. Those that were following
// stay, or a release that only one had seen would take all the others out of service.
absl::StatusOr<bool> ArrivedSinceTheLoss(db::Transaction& tx, const LogCursor& cursor,
                                         const std::string& epoch);

}  // namespace serin::config
