#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/workloads/workload_store.h"

// The reconciler's work queue and its lock on each workload, both in the database.
namespace serin::admin::workloads {

// The id of a due workload, preferring one with a change or a canary to one that is only checked
// for drift. It falls due again in a second, in case the caller dies.
absl::StatusOr<std::optional<int64_t>> ClaimDueWorkload(db::Transaction& tx);

// True if the caller alone may now write to the cluster for this workload, until its session
// unlocks or ends. Calls that change the spec do not wait for this lock.
absl::StatusOr<bool> TryLockForReconcile(db::Transaction& tx, int64_t id);
absl::Status UnlockAfterReconcile(db::Transaction& tx);

// Whether the stored spec is still the record's. With `lock`, it then stays so until the commit.
absl::StatusOr<bool> IsUnchanged(db::Transaction& tx, const WorkloadRecord& record, bool lock);

// Also schedules the next pass: after `requeue_after`, or at once if the spec has changed.
absl::Status SaveStatus(db::Transaction& tx, const WorkloadRecord& record,
                        absl::Duration requeue_after);

}  // namespace serin::admin::workloads
