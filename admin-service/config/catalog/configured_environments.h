#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "common/db/transaction.h"

namespace serin::admin {

// Creates a missing environment for --environments. `setting` is "dev", or "dev=HOST:PORT" to set
// its config address too. A new one requires access keys unless it is in `open`.
absl::Status EnsureEnvironment(db::Transaction& tx, const std::string& setting,
                               const std::vector<std::string>& open);

}  // namespace serin::admin
