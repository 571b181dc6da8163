#pragma once

#include <cstddef>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"

namespace serin::db {

// The number of the last migration in this build.
inline constexpr size_t kSchemaVersion = 18;

// The database's schema version. FAILED_PRECONDITION if it is newer than this build's.
absl::StatusOr<size_t> ReadSchemaVersion(Transaction& tx);

// For a config replica, which can follow most newer schemas. UNAVAILABLE if the database has yet
// to be migrated, and FAILED_PRECONDITION if it has been migrated too far.
absl::Status CheckReplicaCanFollow(Transaction& tx);

}  // namespace serin::db
