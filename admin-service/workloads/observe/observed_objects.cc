#include "admin-service/workloads/observe/observed_objects.h"

#include <algorithm>

#include "admin-service/workloads/spec/objects.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {
namespace {

using kube::Kind;

template <typename Key>
const Json& FoundOrNull(const std::map<Key, Json>& objects, const Key& key) {
  static const Json* const kNull = new Json();
  const auto found = objects.find(key);
  return found == objects.end() ? *kNull : found->second;
}

absl::Status ObserveDeployments(kube::Api& api, const Blueprint& blueprint, Scene& scene) {
  for (const Version* version : blueprint.versions()) {
    ASSIGN_OR_RETURN(scene.deployments[version->iteration()],
                     api.Get(Kind::kDeployment, blueprint.DeploymentName(version->iteration())));
  }
  ASSIGN_OR_RETURN(const Json::array_t labelled,
                   api.List(Kind::kDeployment, {{kWorkloadLabel, blueprint.id()}}));
  for (const Json& deployment : labelled) {
    const auto is_its = [&](const Version* version) {
      return blueprint.DeploymentName(version->iteration()) == kube::NameOf(deployment);
    };
    if (std::ranges::none_of(blueprint.versions(), is_its)) {
      scene.strays.push_back(kube::NameOf(deployment));
    }
  }
  return absl::OkStatus();
}

// A Deployment names its ReplicaSets after itself and their template's hash.
bool IsPodOf(const Json& pod, const std::string& deployment) {
  return kube::TextAt(kube::ItemWith(pod, "metadata.ownerReferences", "kind", "ReplicaSet"),
                      "name") ==
         absl::StrCat(deployment, "-", kube::TextAt(pod, "metadata.labels.pod-template-hash"));
}

absl::Status ObservePods(kube::Api& api, const Blueprint& blueprint, Scene& scene) {
  ASSIGN_OR_RETURN(const Json::array_t pods, api.List(Kind::kPod, blueprint.PodLabels()));
  for (const Json& pod : pods) {
    for (const Version* version : blueprint.versions()) {
      const int64_t iteration = version->iteration();
      if (kube::TextAt(pod, "metadata.labels.version") != VersionName(iteration)) continue;
      if (IsPodOf(pod, blueprint.DeploymentName(iteration))) {
        scene.pods.push_back(pod);
      } else {
        scene.lookalikes.push_back(kube::NameOf(pod));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

const Json& Scene::DeploymentAt(int64_t iteration) const {
  return FoundOrNull(deployments, iteration);
}

const Json& Scene::VirtualServiceOf(const Route& route) const {
  return FoundOrNull(virtual_services, route.virtual_service());
}

std::vector<const Json*> Scene::PodsOf(int64_t iteration) const {
  std::vector<const Json*> found;
  for (const Json& pod : pods) {
    const std::string phase = kube::TextAt(pod, "status.phase");
    if (phase != "Failed" && phase != "Succeeded" &&
        kube::TextAt(pod, "metadata.labels.version") == VersionName(iteration)) {
      found.push_back(&pod);
    }
  }
  return found;
}

absl::StatusOr<Scene> Observe(kube::Api& api, const Blueprint& blueprint, bool with_pods) {
  Scene scene;
  ASSIGN_OR_RETURN(scene.service, api.Get(Kind::kService, blueprint.id()));
  ASSIGN_OR_RETURN(scene.destination_rule, api.Get(Kind::kDestinationRule, blueprint.id()));
  std::vector<Route> routes = blueprint.routes();
  const auto& former = blueprint.intent.former_routes();
  routes.insert(routes.end(), former.begin(), former.end());
  for (const Route& route : routes) {
    ASSIGN_OR_RETURN(scene.virtual_services[route.virtual_service()],
                     api.Get(Kind::kVirtualService, route.virtual_service()));
  }
  ASSIGN_OR_RETURN(scene.autoscalers, api.List(Kind::kAutoscaler));
  // Late, so that their readiness is fresh when a route is written; and before the pods, so that
  // none is missed when a Deployment is found to have gone.
  RETURN_IF_ERROR(ObserveDeployments(api, blueprint, scene));
  if (with_pods) RETURN_IF_ERROR(ObservePods(api, blueprint, scene));
  return scene;
}

}  // namespace serin::admin::workloads
