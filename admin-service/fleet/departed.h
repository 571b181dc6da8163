#pragma once

#include "absl/status/status.h"

#include "common/db/transaction.h"

namespace serin::admin {

// Holds each environment to limits::kDepartedClients. What goes first is the records of apps that
// do not exist, and then the oldest of the apps that have most, so a flood erases no other app's.
absl::Status TrimDepartedClients(db::Transaction& tx);

}  // namespace serin::admin
