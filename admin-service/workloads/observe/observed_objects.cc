#include "admin-service/workloads/observe/observed_objects.h"

#include <set>

#include "admin-service/workloads/spec/objects.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {
namespace {

using kube::Kind;

template <typename Key>
const Json& FoundOrNull(const std::map<Key, Json>& objects, const Key& key) {
  const auto found = objects.find(key);
  return found == objects.end() ? kube::Null() : found->second;
}

absl::Status ObserveDeployments(kube::Api& api, const DesiredState& desired,
                                ObservedObjects& objects) {
  std::set<std::string> own_names;
  for (const Version* version : desired.versions()) {
    const std::string name = desired.DeploymentName(version->iteration());
    ASSIGN_OR_RETURN(objects.deployments[version->iteration()], api.Get(Kind::kDeployment, name));
    own_names.insert(name);
  }
  ASSIGN_OR_RETURN(const Json::array_t labelled,
                   api.List(Kind::kDeployment, {{kWorkloadLabel, desired.id()}}));
  for (const Json& deployment : labelled) {
    const std::string name = kube::NameOf(deployment);
    if (!own_names.contains(name)) objects.strays.push_back(name);
  }
  return absl::OkStatus();
}

// A Deployment names its ReplicaSets after itself and their template's hash.
bool IsPodOf(const Json& pod, const std::string& deployment) {
  return kube::TextAt(kube::ItemWith(pod, "metadata.ownerReferences", "kind", "ReplicaSet"),
                      "name") ==
         absl::StrCat(deployment, "-", kube::TextAt(pod, "metadata.labels.pod-template-hash"));
}

absl::Status ObservePods(kube::Api& api, const DesiredState& desired, ObservedObjects& objects) {
  ASSIGN_OR_RETURN(const Json::array_t pods, api.List(Kind::kPod, desired.PodLabels()));
  for (const Json& pod : pods) {
    for (const Version* version : desired.versions()) {
      const int64_t iteration = version->iteration();
      if (kube::TextAt(pod, "metadata.labels.version") != VersionName(iteration)) continue;
      if (IsPodOf(pod, desired.DeploymentName(iteration))) {
        objects.pods.push_back(pod);
      } else {
        objects.foreign_pods.push_back(kube::NameOf(pod));
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

const Json& ObservedObjects::DeploymentAt(int64_t iteration) const {
  return FoundOrNull(deployments, iteration);
}

const Json& ObservedObjects::VirtualServiceOf(const Route& route) const {
  return FoundOrNull(virtual_services, route.virtual_service());
}

std::vector<const Json*> ObservedObjects::PodsOf(int64_t iteration) const {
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

absl::StatusOr<ObservedObjects> ObserveObjects(kube::Api& api, const DesiredState& desired,
                                               bool with_pods) {
  ObservedObjects objects;
  ASSIGN_OR_RETURN(objects.service, api.Get(Kind::kService, desired.id()));
  ASSIGN_OR_RETURN(objects.destination_rule, api.Get(Kind::kDestinationRule, desired.id()));
  std::vector<Route> routes = desired.routes();
  const auto& former = desired.spec.former_routes();
  routes.insert(routes.end(), former.begin(), former.end());
  for (const Route& route : routes) {
    ASSIGN_OR_RETURN(objects.virtual_services[route.virtual_service()],
                     api.Get(Kind::kVirtualService, route.virtual_service()));
  }
  ASSIGN_OR_RETURN(objects.autoscalers, api.List(Kind::kAutoscaler));
  // Late, so that their readiness is fresh when a route is written; and before the pods, so that
  // none is missed when a Deployment is found to have gone.
  RETURN_IF_ERROR(ObserveDeployments(api, desired, objects));
  if (with_pods) RETURN_IF_ERROR(ObservePods(api, desired, objects));
  return objects;
}

}  // namespace serin::admin::workloads
