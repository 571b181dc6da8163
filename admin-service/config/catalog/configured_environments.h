#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "common/db/transaction.h"

namespace serin::admin {

// Makes sure of one environment from the --environments setting: "dev", or "dev=HOST:PORT" to set
// its config address too. One that it has to create is closed, unless it is among `open`.
absl::Status EnsureEnvironment(db::Transaction& tx, const std::string& setting,
                               const std::vector<std::string>& open);

}  // namespace serin::admin
