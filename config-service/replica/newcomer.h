#pragma once

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "config-service/replica/log_cursor.h"

namespace serin::config {

// Whether a replica that has just caught up for the first time, at `since`, may begin to serve.
// After a restore it must not serve the old state beside replicas that remember a later one.
// RESTORE_PENDING if it has to wait.
absl::Status CheckMayServe(db::Transaction& tx, const LogCursor& cursor, absl::Time since);
// The part of that which also holds for one that has begun to serve.
absl::Status CheckLacksNothing(db::Transaction& tx, const LogCursor& cursor);

}  // namespace serin::config
