#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"
#include "admin-service/workloads/spec/edits.h"
#include "admin-service/workloads/workload_store.h"

// The changes that API calls and rollout stages make to a locked workload. Each stores the new spec
// for the reconciler. While a rollout steers the workload, all but Retract refuse any other writer.
namespace serin::admin::workloads {

// The workload that a request means. Without an id in `name`, the file's Deployment may give one.
absl::StatusOr<ResourceName> NameFor(db::Transaction& tx, ResourceName name,
                                     const std::optional<ManifestFile>& file);
// Turns a workload's NOT_FOUND into NO_STABLE_VERSION, for a caller who wants to start a canary.
absl::Status AsRefusalOfCanary(const absl::Status& failure);

// ROLLOUT_IN_PROGRESS while a rollout other than the caller's steers the workload.
absl::Status CheckNotSteered(const Read& read, const DesiredState& desired);

// A normal release, without a canary. Inserts the workload if `record` has no id yet.
absl::StatusOr<Warnings> Release(Write& write, const v1::DeployWorkloadRequest& request,
                                 const std::optional<ManifestFile>& file, WorkloadRecord& record);
absl::StatusOr<Warnings> BeginCanary(Write& write, const v1::StartCanaryRequest& request,
                                     const std::optional<ManifestFile>& file,
                                     WorkloadRecord& record);
absl::Status SetWeight(Write& write, const v1::SetCanaryWeightRequest& request,
                       WorkloadRecord& record);
absl::Status Ratify(Write& write, const v1::RatifyCanaryRequest& request, WorkloadRecord& record);
absl::Status Retract(Write& write, WorkloadRecord& record);
absl::StatusOr<Warnings> Undo(Write& write, const Publisher& publisher, bool force,
                              WorkloadRecord& record);
absl::Status Delete(Write& write, bool keep_objects, WorkloadRecord& record);

// Call once the cluster matches the locked workload's spec. Ends the change, and promotes or clears
// the canary's branch.
absl::Status FinishChange(db::Transaction& tx, const Publisher& publisher, WorkloadRecord& record);

}  // namespace serin::admin::workloads
