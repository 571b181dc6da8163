#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

#include "common/db/transaction.h"

// Parts of a transaction that can be taken back by themselves.
namespace serin::admin {

// Whether the whole transaction has to fail, to be tried again.
bool IsDatabaseTrouble(const absl::Status& failure);

// If `work` fails, what it did is undone and the transaction can go on.
absl::Status Attempt(db::Transaction& tx, absl::FunctionRef<absl::Status()> work);
// What `work` did is undone in any case, and the locks that it took are released.
absl::Status DryRun(db::Transaction& tx, absl::FunctionRef<absl::Status()> work);

}  // namespace serin::admin
