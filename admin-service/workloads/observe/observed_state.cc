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

ObservedState::ObservedState(const DesiredState& desired, const ObservedObjects& objects)
    : desired_(desired), objects_(objects) {
  for (const Route& route : desired.routes()) {
    traffic_.push_back(TrafficIn(desired, route, objects.VirtualServiceOf(route)));
  }
}

const Json& ObservedState::DeploymentOf(const Version& version) const {
  const Json& deployment = objects_.DeploymentAt(version.iteration());
  return IsOwn(deployment, desired_) ? deployment : kube::Null();
}

bool ObservedState::IsNameTaken(const Version& version) const {
  const Json& deployment = objects_.DeploymentAt(version.iteration());
  return !deployment.is_null() && !IsOwn(deployment, desired_);
}

bool ObservedState::CanServe(const Version& version) const {
  return HasSubset(objects_.destination_rule, version.iteration()) &&
         ReadyPods(DeploymentOf(version)) > 0;
}

bool ObservedState::IsRouted(const Version& version) const {
  return std::ranges::any_of(traffic_, [&version](const Traffic& traffic) {
    return traffic.subsets.contains(SubsetName(version.iteration()));
  });
}

bool ObservedState::IsPinned() const {
  std::set<std::string> present;
  for (const Version* version : desired_.versions()) {
    present.insert(SubsetName(version->iteration()));
  }
  return std::ranges::all_of(traffic_, [&present](const Traffic& traffic) {
    return !traffic.weights.empty() && std::ranges::includes(present, traffic.subsets);
  });
}

absl::StatusOr<Json> ObservedState::VirtualServiceFor(const Route& route,
                                                      const Split& split) const {
  return WithEntry(desired_, route, split, ServicePortOf(desired_, objects_.service),
                   objects_.VirtualServiceOf(route));
}

bool ObservedState::HasSplit(const Split& split) const {
  return std::ranges::all_of(desired_.routes(), [&](const Route& route) {
    const absl::StatusOr<Json> wanted = VirtualServiceFor(route, split);
    return wanted.ok() && *wanted == objects_.VirtualServiceOf(route);
  });
}

const Json* ObservedState::AutoscalerOf(const Version& version) const {
  const auto found = std::ranges::find(
      objects_.autoscalers, desired_.DeploymentName(version.iteration()), DeploymentScaledBy);
  return found == objects_.autoscalers.end() ? nullptr : &*found;
}

const Json* ObservedState::StrayAutoscaler(const Version& version) const {
  const std::string& id = desired_.id();
  for (const Json& autoscaler : objects_.autoscalers) {
    const std::string target = DeploymentScaledBy(autoscaler);
    int64_t iteration = 0;
    if (!IsDeploymentNameOf(id, target) ||
        (target != id && !absl::SimpleAtoi(target.substr(id.size() + 2), &iteration))) {
      continue;
    }
    // A later name has never been this workload's, and a present one may be somebody else's.
    const Json& deployment = objects_.DeploymentAt(iteration);
    if (iteration != version.iteration() && iteration <= desired_.versions().back()->iteration() &&
        (deployment.is_null() || IsOwn(deployment, desired_))) {
      return &autoscaler;
    }
  }
  return nullptr;
}

}  // namespace serin::admin::workloads
