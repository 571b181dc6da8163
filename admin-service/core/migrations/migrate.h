#pragma once

#include "absl/status/status.h"

#include "common/db/transaction.h"

namespace serin::admin {

// Brings the schema up to date, all or nothing. Replicas that start together take turns. Refuses a
// schema newer than this build, and a database that is not UTF-8.
absl::Status Migrate(db::Transaction& tx);

}  // namespace serin::admin
