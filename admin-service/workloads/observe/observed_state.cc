#include "admin-service/workloads/observe/observed_state.h"

#include <algorithm>

#include "absl/strings/numbers.h"

#include "admin-service/workloads/observe/pods.h"
#include "admin-service/workloads/spec/objects.h"

namespace serin::admin::workloads {
namespace {

std::string DeploymentScaledBy(const Json& autoscaler) {
  const Json& target = kube::At(autoscaler, "spec.scaleTargetRef");
  return kube::TextAt(target, "kind") == "Deployment" ? kube::TextAt(target, "name") : "";
}

}  // namespace

Situation::Situation(const Blueprint& blueprint, const Scene& scene)
    : blueprint_(blueprint), scene_(scene) {
  for (const Route& route : blueprint.routes()) {
    traffic_.push_back(TrafficIn(blueprint, route, scene.VirtualServiceOf(route)));
  }
}

const Json& Situation::DeploymentOf(const Version& version) const {
  const Json& deployment = scene_.DeploymentAt(version.iteration());
  return IsOwn(deployment, blueprint_) ? deployment : scene_.DeploymentAt(-1);
}

bool Situation::IsDisplaced(const Version& version) const {
  const Json& deployment = scene_.DeploymentAt(version.iteration());
  return !deployment.is_null() && !IsOwn(deployment, blueprint_);
}

bool Situation::CanServe(const Version& version) const {
  return HasSubset(scene_.destination_rule, version.iteration()) &&
         ReadyPods(DeploymentOf(version)) > 0;
}

bool Situation::IsRouted(const Version& version) const {
  return std::ranges::any_of(traffic_, [&version](const Traffic& traffic) {
    return traffic.subsets.contains(SubsetName(version.iteration()));
  });
}

bool Situation::IsPinned() const {
  std::set<std::string> present;
  for (const Version* version : blueprint_.versions()) {
    present.insert(SubsetName(version->iteration()));
  }
  return std::ranges::all_of(traffic_, [&present](const Traffic& traffic) {
    return !traffic.weights.empty() && std::ranges::includes(present, traffic.subsets);
  });
}

absl::StatusOr<Json> Situation::VirtualServiceFor(const Route& route, const Split& split) const {
  return WithEntry(blueprint_, route, split, ServicePortOf(blueprint_, scene_.service),
                   scene_.VirtualServiceOf(route));
}

bool Situation::HasSplit(const Split& split) const {
  return std::ranges::all_of(blueprint_.routes(), [&](const Route& route) {
    const absl::StatusOr<Json> wanted = VirtualServiceFor(route, split);
    return wanted.ok() && *wanted == scene_.VirtualServiceOf(route);
  });
}

const Json* Situation::AutoscalerOf(const Version& version) const {
  const auto found = std::ranges::find(
      scene_.autoscalers, blueprint_.DeploymentName(version.iteration()), DeploymentScaledBy);
  return found == scene_.autoscalers.end() ? nullptr : &*found;
}

const Json* Situation::StrayAutoscaler(const Version& version) const {
  const std::string& id = blueprint_.id();
  for (const Json& autoscaler : scene_.autoscalers) {
    const std::string target = DeploymentScaledBy(autoscaler);
    int64_t iteration = 0;
    if (!IsDeploymentNameOf(id, target) ||
        (target != id && !absl::SimpleAtoi(target.substr(id.size() + 2), &iteration))) {
      continue;
    }
    // A later name has never been this workload's, and a present one may be somebody else's.
    const Json& deployment = scene_.DeploymentAt(iteration);
    if (iteration != version.iteration() &&
        iteration <= blueprint_.versions().back()->iteration() &&
        (deployment.is_null() || IsOwn(deployment, blueprint_))) {
      return &autoscaler;
    }
  }
  return nullptr;
}

}  // namespace serin::admin::workloads
