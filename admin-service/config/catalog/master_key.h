#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "common/model/id.h"

namespace serin::admin {

// The id of the master key to encrypt with, which cannot be rotated until the commit. Use it as it
// is for what no config replica may read; secrets::IdFor derives an environment's key from it.
absl::StatusOr<std::string> LockMasterKey(db::Transaction& tx);

// Refuses while a live config replica of `environment` lacks the key derived from `master_id`,
// since it could load nothing more, rollbacks included. An empty `environment` means all of them.
absl::Status CheckReplicasHaveKey(db::Transaction& tx, const std::string& master_id,
                                  const Id& environment);

}  // namespace serin::admin
