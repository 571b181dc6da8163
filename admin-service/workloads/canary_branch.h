#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"
#include "admin-service/workloads/plan/planner.h"
#include "admin-service/workloads/spec/edits.h"
#include "admin-service/workloads/workload_store.h"

// The configuration branch that goes out, and comes back, with a canary.
namespace serin::admin::workloads {

// Gives the blueprint's canary a label that nothing has had, points the branch at that label alone,
// and holds it.
absl::StatusOr<Warnings> AttachBranch(Write& write, const ResourceName& branch,
                                      DesiredState& desired);

// The rest do nothing for a canary without a branch, or whose branch has been deleted.

// Notes in the record's sight which revision the config replicas must reach.
absl::StatusOr<CanaryBranchStatus> LoadCanaryBranchStatus(db::Transaction& tx,
                                                          WorkloadRecord& record);
// PROMOTE_CONFLICT, unless the canary has `force`.
absl::Status CheckBranchCanBePromoted(db::Transaction& tx, const DesiredState& desired);
// For when the old pods have gone. Notes the promotion in `replaced`.
absl::Status PromoteBranch(Write& write, const Publisher& publisher, const DesiredState& desired,
                           internal::v1::PastVersion& replaced);
// For when the new pods have gone. An undo's branch is abandoned too.
absl::Status ClearBranch(Write& write, const DesiredState& desired);

// Makes and publishes a branch that takes the promotion after `past` out of its namespace again.
// Unset if there is nothing to take out. Without `force`, PROMOTE_CONFLICT if one of its keys has
// been published over since.
absl::StatusOr<std::optional<ResourceName>> CreateUndoBranch(Write& write,
                                                             const Publisher& publisher,
                                                             const internal::v1::PastVersion& past,
                                                             bool force);

}  // namespace serin::admin::workloads
