#include "admin-service/core/savepoint.h"

#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

absl::Status InSavepoint(db::Transaction& tx, bool keep, absl::FunctionRef<absl::Status()> work) {
  RETURN_IF_ERROR(tx.ExecuteScript("SAVEPOINT part"));
  absl::Status status = work();
  if (IsDatabaseTrouble(status)) return status;
  RETURN_IF_ERROR(
      tx.ExecuteScript(keep && status.ok() ? "RELEASE part" : "ROLLBACK TO part; RELEASE part"));
  return status;
}

}  // namespace

bool IsDatabaseTrouble(const absl::Status& failure) {
  return HasReason(failure, reasons::kDatabaseUnavailable) ||
         HasReason(failure, reasons::kDatabaseConflict) || absl::IsDeadlineExceeded(failure);
}

absl::Status TryInSavepoint(db::Transaction& tx, absl::FunctionRef<absl::Status()> work) {
  return InSavepoint(tx, /*keep=*/true, work);
}

absl::Status DryRun(db::Transaction& tx, absl::FunctionRef<absl::Status()> work) {
  return InSavepoint(tx, /*keep=*/false, work);
}

}  // namespace serin::admin
