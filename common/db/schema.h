#pragma once

#include <cstddef>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"

namespace serin::db {

// The number of the last migration in this build.
inline constexpr size_t kSchemaVersion = 13;

// The database's. FAILED_PRECONDITION if it is newer than this build's.
absl::StatusOr<size_t> ReadSchemaVersion(Transaction& tx);

}  // namespace serin::db
