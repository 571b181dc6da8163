#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"
#include "admin-service/workloads/plan/planner.h"
#include "admin-service/workloads/spec/edits.h"
#include "admin-service/workloads/workload_store.h"

// The configuration branch that is released, promoted and retracted together with a canary. The
// functions that use a canary's branch do nothing if it has none, or that has been deleted.
namespace serin::admin::workloads {

// Gives the canary a label that was never used, points the branch at that label alone, and holds
// it.
absl::StatusOr<Warnings> AttachBranch(Write& write, const ResourceName& branch,
                                      DesiredState& desired);

// The first call notes in the record's status which revision the config replicas must reach.
absl::StatusOr<CanaryBranchStatus> LoadCanaryBranchStatus(db::Transaction& tx,
                                                          WorkloadRecord& record);
// PROMOTE_CONFLICT if the branch conflicts with its parent, unless the canary has `force`.
absl::Status CheckBranchCanBePromoted(db::Transaction& tx, const DesiredState& desired);
// Call once the old pods have gone. Notes the promotion in `replaced`.
absl::Status PromoteBranch(Write& write, const Publisher& publisher, const DesiredState& desired,
                           internal::v1::PastVersion& replaced);
// Takes every client off the branch, once the new pods have gone. An undo's branch is abandoned
// too.
absl::Status ClearBranch(Write& write, const DesiredState& desired);

// Makes and publishes a branch that takes the promotion after `past` out of its namespace again.
// Unset if there is nothing to take out. Without `force`, PROMOTE_CONFLICT if one of its keys has
// been published over since.
absl::StatusOr<std::optional<ResourceName>> CreateUndoBranch(Write& write,
                                                             const Publisher& publisher,
                                                             const internal::v1::PastVersion& past,
                                                             bool force);

}  // namespace serin::admin::workloads
