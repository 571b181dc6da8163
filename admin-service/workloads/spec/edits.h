#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/workloads/spec/manifest.h"

// How each request edits a workload's spec, and when it is refused. Reads no clock or store.
namespace serin::admin::workloads {

using Warnings = std::vector<std::string>;

// Unset if the change has no manifest.
absl::StatusOr<std::optional<ManifestFile>> FileIn(const v1::PodChange& pods);

// A workload with nothing to run yet. `name` must be fit for a Service.
absl::StatusOr<DesiredState> NewDesiredState(const ResourceName& name, const v1::Binding& binding);

// Fails with CANARY_IN_PROGRESS or WORKLOAD_DELETING. `what` reads like "a normal release".
absl::Status CheckNoCanaryOrDeletion(const DesiredState& desired, absl::string_view what);
absl::Status CheckHasRoute(const DesiredState& desired);
// NO_CANARY, unless the workload is in one of `states`.
absl::Status CheckCanaryIs(const DesiredState& desired,
                           std::initializer_list<v1::Workload::State> states);

absl::StatusOr<Warnings> ApplyReleaseRequest(const v1::DeployWorkloadRequest& request,
                                             const std::optional<ManifestFile>& file,
                                             DesiredState& desired);
// Asks for the stable version's pods to be replaced in place by those of `manifest`.
void ReplaceStableVersion(const std::string& manifest, DesiredState& desired);

// The caller attaches the request's branch, if it names one.
absl::StatusOr<Warnings> ApplyCanaryRequest(const v1::StartCanaryRequest& request,
                                            const std::optional<ManifestFile>& file,
                                            const WorkloadStatus& status, DesiredState& desired);
// Adds the next iteration as a canary with no traffic.
void AddCanaryVersion(const std::string& manifest, DesiredState& desired);

absl::Status CheckWeight(int weight);
// Checks `NAME=VALUE`, and returns it with the name in lower case, as Istio needs it.
absl::StatusOr<std::string> ParseHeaderMatch(const std::string& text);

}  // namespace serin::admin::workloads
