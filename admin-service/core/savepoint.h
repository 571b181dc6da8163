#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

#include "common/db/transaction.h"

// Savepoints: parts of a transaction that can be rolled back by themselves.
namespace serin::admin {

// Whether `failure` is an outage, a conflict or a timeout, after which the whole transaction has to
// fail and be tried again.
bool IsDatabaseTrouble(const absl::Status& failure);

// Runs `work`. If it fails, its changes are rolled back and the transaction can go on.
absl::Status TryInSavepoint(db::Transaction& tx, absl::FunctionRef<absl::Status()> work);
// Runs `work`, and then always rolls back its changes and releases the locks that it took.
absl::Status DryRun(db::Transaction& tx, absl::FunctionRef<absl::Status()> work);

}  // namespace serin::admin
