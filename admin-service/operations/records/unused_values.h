#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"

namespace serin::admin {

// Deletes a batch of the stored values that nothing refers to, and returns how many. Any new place
// that stores a value's id must be added to this function.
absl::StatusOr<int64_t> SweepValues(db::Transaction& tx);

}  // namespace serin::admin
