#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "config-service/core/replica/log_cursor.h"

namespace serin::config {

// After a restore, a replica must not serve the old state beside replicas that remember a later
// one. Both give RESTORE_PENDING if it has to wait.
absl::Status CheckLacksNothing(db::Transaction& tx, const LogCursor& cursor);
// For one that has yet to serve, and has `waited` so long in this epoch.
absl::Status CheckOthersWereAsked(db::Transaction& tx, const LogCursor& cursor,
                                  absl::Duration waited, bool was_kept_waiting);

// Whether one that began to serve in `epoch` has started since the database last went back. It may
// have begun to serve before any replica that remembers more was heard. Those that were following
// stay, or a release that only one had seen would take all the others out of service.
absl::StatusOr<bool> ArrivedSinceTheLoss(db::Transaction& tx, const LogCursor& cursor,
                                         const std::string& epoch);

}  // namespace serin::config
