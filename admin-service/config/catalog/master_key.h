#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "common/model/id.h"

namespace serin::admin {

// The id of the master key to encrypt with, which stays so until the commit. It is itself for what
// no config replica may read; secrets::IdFor gives an environment's.
absl::StatusOr<std::string> LockMasterKey(db::Transaction& tx);

// Refuses while a live config replica lacks its key under `master_id`, since it could load nothing
// more, rollbacks included. The empty id stands for every environment.
absl::Status CheckReplicasHaveKey(db::Transaction& tx, const std::string& master_id,
                                  const Id& environment);

}  // namespace serin::admin
