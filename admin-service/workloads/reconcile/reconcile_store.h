#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/workloads/workload_store.h"

// Which workload needs a turn, and who takes it.
namespace serin::admin::workloads {

// One that is due, with changes before mere watching. It falls due again in a second, in case the
// caller dies.
absl::StatusOr<std::optional<int64_t>> ClaimDueWorkload(db::Transaction& tx);

// Whether the caller alone may write to the cluster for this workload, until its session lets go
// or ends. Calls that change the intent do not wait for it.
absl::StatusOr<bool> TryLockForReconcile(db::Transaction& tx, int64_t id);
absl::Status UnlockAfterReconcile(db::Transaction& tx);

// Whether the intent is still the record's. With `lock`, it then stays so until the commit.
absl::StatusOr<bool> IsUnchanged(db::Transaction& tx, const WorkloadRecord& record, bool lock);

// Stores the sight. The next turn comes after `rest`, or at once if the intent has changed.
absl::Status SaveStatus(db::Transaction& tx, const WorkloadRecord& record,
                        absl::Duration requeue_after);

}  // namespace serin::admin::workloads
