#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "common/db/transaction.h"
#include "common/status/macros.h"

namespace serin::admin {

// The id of the key to encrypt with, which stays so until the commit. Empty until something has
// been marked as secret.
inline absl::StatusOr<std::string> HoldSealingKey(db::Transaction& tx) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query("SELECT key_id FROM sealing_key FOR SHARE", {}));
  return rows.empty() ? "" : rows.front().Text("key_id");
}

}  // namespace serin::admin
