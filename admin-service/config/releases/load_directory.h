#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "common/model/resolution/directory.h"

namespace serin::admin {

// The part of an environment's directory that `ns` could come from for any of `clients`. It is read
// from the change log by the code that config replicas use, so that the two agree.
absl::StatusOr<Directory> LoadDirectory(db::Transaction& tx, int64_t environment_id,
                                        const std::vector<Client>& clients, const Id& ns);

}  // namespace serin::admin
