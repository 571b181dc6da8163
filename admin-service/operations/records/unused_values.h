#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"

namespace serin::admin {

// Deletes some of the stored values that nothing refers to, and returns how many. Whatever comes to
// hold the id of a value must be looked at here.
absl::StatusOr<int64_t> SweepValues(db::Transaction& tx);

}  // namespace serin::admin
