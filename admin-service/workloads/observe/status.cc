#include "admin-service/workloads/observe/status.h"

#include <algorithm>

#include "admin-service/core/conventions.h"
#include "admin-service/workloads/observe/drift.h"
#include "admin-service/workloads/observe/pods.h"
#include "admin-service/workloads/spec/manifest.h"
#include "admin-service/workloads/spec/objects.h"
#include "common/base/error.h"

namespace serin::admin::workloads {
namespace {

void UpdateCanaryStatus(const ObservedState& observed, WorkloadStatus::Canary& seen) {
  const DesiredState& desired = observed.desired();
  const bool is_autoscaled = observed.AutoscalerOf(desired.stable()) != nullptr ||
                             observed.AutoscalerOf(desired.canary()) != nullptr;
  const int64_t stable_pods = DesiredPods(observed.DeploymentOf(desired.stable()));
  const int32_t wanted = is_autoscaled ? 1 : desired.spec.replicas();
  seen.set_full_size(std::max({seen.full_size(), static_cast<int32_t>(stable_pods), wanted}));

  const Json& deployment = observed.DeploymentOf(desired.canary());
  if (!IsWrittenFrom(deployment, desired.canary()) && !seen.has_been_ready()) return;
  if (observed.IsRouted(desired.canary()) && ReadyPods(deployment) == 0) seen.set_was_down(true);
  if (IsRolledOut(deployment)) seen.set_has_been_ready(true);

  google::protobuf::Map<std::string, int32_t> baselines;
  for (const Json* pod : observed.objects().PodsOf(desired.canary().iteration())) {
    const std::string uid = kube::TextAt(*pod, "metadata.uid");
    const auto restarts = static_cast<int32_t>(RestartsOf(*pod));
    if (seen.restarts_when_ready().contains(uid)) {
      baselines[uid] = seen.restarts_when_ready().at(uid);
      seen.set_most_restarts(std::max(seen.most_restarts(), restarts - baselines[uid]));
    } else if (IsReady(*pod)) {
      baselines[uid] = restarts;
    }
  }
  seen.mutable_restarts_when_ready()->swap(baselines);
}

v1::Workload::Version Shown(const DesiredState& desired, const Version& version,
                            const WorkloadStatus& status) {
  v1::Workload::Version shown;
  if (const auto seen = status.versions().find(version.iteration());
      seen != status.versions().end()) {
    shown = seen->second;
  }
  shown.set_iteration(version.iteration());
  shown.set_deployment(desired.DeploymentName(version.iteration()));
  for (const std::string& image : ImagesIn(ManifestOf(version))) shown.add_images(image);
  shown.set_manifest(version.manifest());
  shown.set_label(version.label());
  return shown;
}

}  // namespace

void ResetStaleStatus(const DesiredState& desired, WorkloadStatus& status) {
  if (status.generation() != desired.spec.generation()) {
    status.set_generation(desired.spec.generation());
    status.set_settled(false);
    status.clear_start_micros();
    status.clear_message();
    status.clear_trouble();
    status.clear_drift();
  }
  if (status.canary().uid() != desired.canary().uid()) {
    status.clear_canary();
    status.mutable_canary()->set_uid(desired.canary().uid());
    status.mutable_versions()->erase(desired.stable().iteration() + 1);
  }
}

void UpdateStatus(const ObservedState& observed, absl::Time now, WorkloadStatus& status) {
  const DesiredState& desired = observed.desired();
  status.set_observe_micros(absl::ToUnixMicros(now));
  status.clear_versions();
  google::protobuf::Map<std::string, std::string> hashes;
  for (const Version* version : desired.versions()) {
    const Json& deployment = observed.DeploymentOf(*version);
    v1::Workload::Version& seen = (*status.mutable_versions())[version->iteration()];
    seen.set_replicas(static_cast<int32_t>(DesiredPods(deployment)));
    seen.set_ready_replicas(static_cast<int32_t>(ReadyPods(deployment)));
    if (!observed.traffic().empty()) {
      seen.set_weight(observed.traffic().front().WeightOf(version->iteration()));
    }
    if (status.template_hashes().contains(version->uid())) {
      hashes[version->uid()] = status.template_hashes().at(version->uid());
    } else if (IsWrittenFrom(deployment, *version)) {
      hashes[version->uid()] = TemplateHashOf(deployment);
    }
  }
  status.mutable_template_hashes()->swap(hashes);
  if (desired.spec.has_canary()) {
    UpdateCanaryStatus(observed, *status.mutable_canary());
    const Json& deployment = observed.DeploymentOf(desired.canary());
    const auto written = status.template_hashes().find(desired.canary().uid());
    status.mutable_canary()->set_altered(IsWrittenFrom(deployment, desired.canary()) &&
                                         written != status.template_hashes().end() &&
                                         written->second != TemplateHashOf(deployment));
  }

  const std::vector<std::string> warnings = WarningsIn(observed);
  status.mutable_warnings()->Assign(warnings.begin(), warnings.end());
  status.clear_drift();
  if (!status.settled()) return;
  const std::vector<std::string> drift = DriftIn(observed, status);
  status.mutable_drift()->Assign(drift.begin(), drift.end());
  status.clear_message();
  status.clear_trouble();
}

void RecordFailure(const absl::Status& failure, WorkloadStatus& status) {
  status.set_message(std::string(failure.message()));
  status.set_trouble(HasReason(failure, reasons::kClusterUnreachable)
                         ? v1::Workload::TROUBLE_UNREACHABLE
                         : v1::Workload::TROUBLE_REFUSED);
}

v1::Workload Show(const DesiredState& desired, WorkloadStatus status) {
  ResetStaleStatus(desired, status);
  const WorkloadSpec& spec = desired.spec;
  v1::Workload shown;
  shown.set_name(desired.name.str());
  shown.set_state(spec.state());
  shown.set_generation(spec.generation());
  shown.set_settled(status.settled());
  shown.set_message(status.message());
  shown.set_trouble(status.trouble());
  shown.set_cluster(desired.binding.cluster());
  shown.set_namespace_(desired.binding.namespace_());
  shown.set_replicas(spec.replicas());
  shown.set_port(spec.port());
  if (spec.has_gateway()) *shown.mutable_gateway() = spec.gateway();
  shown.set_mesh(spec.mesh());
  *shown.mutable_stable() = Shown(desired, desired.stable(), status);
  if (spec.has_canary()) {
    *shown.mutable_canary() = Shown(desired, desired.canary(), status);
    const Split split = WantedSplit(desired);
    shown.set_weight(split.weight);
    shown.set_header(split.header);
    shown.set_branch(spec.canary().branch());
    shown.set_undoing(spec.canary().undoes() != 0);
  }
  *shown.mutable_drift() = status.drift();
  *shown.mutable_warnings() = status.warnings();
  if (status.observe_micros() != 0) {
    *shown.mutable_observe_time() = ToTimestamp(absl::FromUnixMicros(status.observe_micros()));
  }
  return shown;
}

}  // namespace serin::admin::workloads
