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

void TakeInCanary(const Situation& situation, Sight::Canary& seen) {
  const Blueprint& blueprint = situation.blueprint();
  const bool is_autoscaled = situation.AutoscalerOf(blueprint.stable()) != nullptr ||
                             situation.AutoscalerOf(blueprint.canary()) != nullptr;
  const int64_t stable_pods = DesiredPods(situation.DeploymentOf(blueprint.stable()));
  const int32_t wanted = is_autoscaled ? 1 : blueprint.intent.replicas();
  seen.set_full_size(std::max({seen.full_size(), static_cast<int32_t>(stable_pods), wanted}));

  const Json& deployment = situation.DeploymentOf(blueprint.canary());
  if (!IsWrittenFrom(deployment, blueprint.canary()) && !seen.has_been_ready()) return;
  if (situation.IsRouted(blueprint.canary()) && ReadyPods(deployment) == 0) seen.set_was_down(true);
  if (IsRolledOut(deployment)) seen.set_has_been_ready(true);

  google::protobuf::Map<std::string, int32_t> baselines;
  for (const Json* pod : situation.scene().PodsOf(blueprint.canary().iteration())) {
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

v1::Workload::Version Shown(const Blueprint& blueprint, const Version& version,
                            const Sight& sight) {
  v1::Workload::Version shown;
  if (const auto seen = sight.versions().find(version.iteration());
      seen != sight.versions().end()) {
    shown = seen->second;
  }
  shown.set_iteration(version.iteration());
  shown.set_deployment(blueprint.DeploymentName(version.iteration()));
  for (const std::string& image : ImagesIn(ManifestOf(version))) shown.add_images(image);
  shown.set_manifest(version.manifest());
  shown.set_label(version.label());
  return shown;
}

}  // namespace

void CatchUp(const Blueprint& blueprint, Sight& sight) {
  if (sight.generation() != blueprint.intent.generation()) {
    sight.set_generation(blueprint.intent.generation());
    sight.set_settled(false);
    sight.clear_start_micros();
    sight.clear_message();
    sight.clear_trouble();
    sight.clear_drift();
  }
  if (sight.canary().uid() != blueprint.canary().uid()) {
    sight.clear_canary();
    sight.mutable_canary()->set_uid(blueprint.canary().uid());
    sight.mutable_versions()->erase(blueprint.stable().iteration() + 1);
  }
}

void TakeIn(const Situation& situation, absl::Time now, Sight& sight) {
  const Blueprint& blueprint = situation.blueprint();
  sight.set_observe_micros(absl::ToUnixMicros(now));
  sight.clear_versions();
  google::protobuf::Map<std::string, std::string> hashes;
  for (const Version* version : blueprint.versions()) {
    const Json& deployment = situation.DeploymentOf(*version);
    v1::Workload::Version& seen = (*sight.mutable_versions())[version->iteration()];
    seen.set_replicas(static_cast<int32_t>(DesiredPods(deployment)));
    seen.set_ready_replicas(static_cast<int32_t>(ReadyPods(deployment)));
    if (!situation.traffic().empty()) {
      seen.set_weight(situation.traffic().front().WeightOf(version->iteration()));
    }
    if (sight.template_hashes().contains(version->uid())) {
      hashes[version->uid()] = sight.template_hashes().at(version->uid());
    } else if (IsWrittenFrom(deployment, *version)) {
      hashes[version->uid()] = TemplateHashOf(deployment);
    }
  }
  sight.mutable_template_hashes()->swap(hashes);
  if (blueprint.intent.has_canary()) {
    TakeInCanary(situation, *sight.mutable_canary());
    const Json& deployment = situation.DeploymentOf(blueprint.canary());
    const auto written = sight.template_hashes().find(blueprint.canary().uid());
    sight.mutable_canary()->set_altered(IsWrittenFrom(deployment, blueprint.canary()) &&
                                        written != sight.template_hashes().end() &&
                                        written->second != TemplateHashOf(deployment));
  }

  const std::vector<std::string> warnings = WarningsIn(situation);
  sight.mutable_warnings()->Assign(warnings.begin(), warnings.end());
  sight.clear_drift();
  if (!sight.settled()) return;
  const std::vector<std::string> drift = DriftIn(situation, sight);
  sight.mutable_drift()->Assign(drift.begin(), drift.end());
  sight.clear_message();
  sight.clear_trouble();
}

void TakeInFailure(const absl::Status& failure, Sight& sight) {
  sight.set_message(std::string(failure.message()));
  sight.set_trouble(HasReason(failure, reasons::kClusterUnreachable)
                        ? v1::Workload::TROUBLE_UNREACHABLE
                        : v1::Workload::TROUBLE_REFUSED);
}

v1::Workload Show(const Blueprint& blueprint, Sight sight) {
  CatchUp(blueprint, sight);
  const Intent& intent = blueprint.intent;
  v1::Workload shown;
  shown.set_name(blueprint.name.str());
  shown.set_state(intent.state());
  shown.set_generation(intent.generation());
  shown.set_settled(sight.settled());
  shown.set_message(sight.message());
  shown.set_trouble(sight.trouble());
  shown.set_cluster(blueprint.binding.cluster());
  shown.set_namespace_(blueprint.binding.namespace_());
  shown.set_replicas(intent.replicas());
  shown.set_port(intent.port());
  if (intent.has_gateway()) *shown.mutable_gateway() = intent.gateway();
  shown.set_mesh(intent.mesh());
  *shown.mutable_stable() = Shown(blueprint, blueprint.stable(), sight);
  if (intent.has_canary()) {
    *shown.mutable_canary() = Shown(blueprint, blueprint.canary(), sight);
    const Split split = WantedSplit(blueprint);
    shown.set_weight(split.weight);
    shown.set_header(split.header);
    shown.set_branch(intent.canary().branch());
    shown.set_undoing(intent.canary().undoes() != 0);
  }
  *shown.mutable_drift() = sight.drift();
  *shown.mutable_warnings() = sight.warnings();
  if (sight.observe_micros() != 0) {
    *shown.mutable_observe_time() = ToTimestamp(absl::FromUnixMicros(sight.observe_micros()));
  }
  return shown;
}

}  // namespace serin::admin::workloads
