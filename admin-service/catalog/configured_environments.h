#pragma once

#include <string>

#include "absl/status/status.h"

#include "common/db/transaction.h"

namespace serin::admin {

// Makes sure of one environment from the --environments setting: "dev", or "dev=HOST:PORT" to set
// its config address too.
absl::Status EnsureEnvironment(db::Transaction& tx, const std::string& setting);

}  // namespace serin::admin
