#pragma once

#include "absl/status/status.h"

#include "admin-service/registry/service_store.h"

namespace serin::admin {

// ROLLOUT_IN_PROGRESS while the rollout that set the service's split has not ended. Until then
// nobody else may change the split or delete the service, so that its undo is always right.
absl::Status CheckSplitIsFree(db::Transaction& tx, const StoredService& stored);

}  // namespace serin::admin
