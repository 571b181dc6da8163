#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "admin-service/core/paging.h"
#include "admin-service/workloads/spec/desired_state.h"

namespace serin::admin::workloads {

// A workload's row.
struct WorkloadRecord {
  // 0 until it is stored.
  int64_t id = 0;
  int64_t binding_id = 0;
  int64_t environment_id = 0;
  DesiredState desired;
  // Has been through ResetStaleStatus, so it says nothing of an earlier change.
  WorkloadStatus status;
};

// The workloads of the app and environment in `name`, sorted.
absl::StatusOr<std::vector<std::string>> ListWorkloadIds(db::Transaction& tx,
                                                         const ResourceName& name);

// A name without a workload's id means the only workload of that app and environment. Take a
// workload's lock after its rollout's, and before a namespace's.
absl::StatusOr<WorkloadRecord> FindWorkload(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<WorkloadRecord> LockWorkload(Write& write, const ResourceName& name);
// Unset if it has been deleted.
absl::StatusOr<std::optional<WorkloadRecord>> FindWorkload(db::Transaction& tx, int64_t id);
// The workloads that `rollout` was the last to steer.
absl::StatusOr<std::vector<WorkloadRecord>> FindSteeredBy(db::Transaction& tx,
                                                          const ResourceName& rollout);
// Passes `add` each workload within `parent`; one that it declines takes no room on the page.
// Returns the next page's token.
absl::StatusOr<std::string> ListWorkloadPage(db::Transaction& tx, const ResourceName& parent,
                                             const v1::ListWorkloadsRequest& request,
                                             AddToPage<const WorkloadRecord&> add);

// Stores the spec as a new generation, which the reconciler takes up at once. A new workload's
// names must be free in its Kubernetes namespace.
absl::Status SubmitChange(Write& write, WorkloadRecord& record);
// Stores the spec of a locked workload whose change has ended, without a new generation.
absl::Status SaveSpec(db::Transaction& tx, const WorkloadRecord& record);
absl::Status RemoveWorkload(db::Transaction& tx, const WorkloadRecord& record);

// A replaced version in a workload's history, to which an undo can go back.
struct PastRecord {
  int64_t id = 0;
  internal::v1::PastVersion past;
  absl::Time replace_time;
};

absl::StatusOr<std::optional<PastRecord>> FindLatestPast(db::Transaction& tx, int64_t workload_id);
absl::Status AddPast(db::Transaction& tx, int64_t workload_id,
                     const internal::v1::PastVersion& past);
absl::Status RemovePast(db::Transaction& tx, int64_t id);

// A RemovalGuard: refuses while a canary goes with a branch of any of `namespaces`.
absl::Status GuardCanaries(Write& write, const std::vector<ResourceName>& namespaces);

}  // namespace serin::admin::workloads
