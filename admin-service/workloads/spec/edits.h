#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/manifest.h"

// What each request makes of an intent, and when it is refused. Reads no clock or store.
namespace serin::admin::workloads {

using Warnings = std::vector<std::string>;

// Unset if the change has no manifest.
absl::StatusOr<std::optional<ManifestFile>> FileIn(const v1::PodChange& pods);

// A workload with nothing to run yet. `name` must be fit for a Service.
absl::StatusOr<DesiredState> NewDesiredState(const ResourceName& name, const v1::Binding& binding);

// CANARY_IN_PROGRESS or WORKLOAD_DELETING. `what` reads like "a normal release".
absl::Status CheckNoCanaryOrDeletion(const DesiredState& desired, absl::string_view what);
absl::Status CheckHasRoute(const DesiredState& desired);
// NO_CANARY, unless it is in one of `states`.
absl::Status CheckCanaryIs(const DesiredState& desired,
                           std::initializer_list<v1::Workload::State> states);

absl::StatusOr<Warnings> ApplyReleaseRequest(const v1::DeployWorkloadRequest& request,
                                             const std::optional<ManifestFile>& file,
                                             DesiredState& desired);
// Has the stable version's pods replaced in place by those of `manifest`.
void ReplaceStableVersion(const std::string& manifest, DesiredState& desired);

// Leaves the request's branch to the caller.
absl::StatusOr<Warnings> ApplyCanaryRequest(const v1::StartCanaryRequest& request,
                                            const std::optional<ManifestFile>& file,
                                            const WorkloadStatus& status, DesiredState& desired);
// Adds the next iteration, with no traffic.
void AddCanaryVersion(const std::string& manifest, DesiredState& desired);

absl::Status CheckWeight(int weight);
// A header's name is kept in lower case, as Istio needs it.
absl::StatusOr<std::string> ParseHeaderMatch(const std::string& text);

}  // namespace serin::admin::workloads
