#pragma once

#include "absl/status/status.h"

#include "common/db/transaction.h"

namespace serin::admin {

// Deletes the records of clients that have left, down to limits::kDepartedClients in each
// environment. Those of apps that do not exist go first, and then the oldest of the apps that have
// most, so that one app's flood erases no other's.
absl::Status TrimDepartedClients(db::Transaction& tx);

}  // namespace serin::admin
