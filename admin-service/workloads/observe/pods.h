#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "admin-service/workloads/spec/desired_state.h"

// What Kubernetes says of a Deployment and its pods.
namespace serin::admin::workloads {

inline int64_t DesiredPods(const Json& deployment) {
  return kube::NumberAt(deployment, "spec.replicas");
}
int64_t ReadyPods(const Json& deployment);
bool IsReady(const Json& pod);
int64_t RestartsOf(const Json& pod);

// Whether the Deployment has all its pods, each of its latest template and available, and no
// others.
bool IsRolledOut(const Json& deployment);
bool HasMissedDeadline(const Json& deployment);
// "1 of 3 pods of shop-v2 are ready", with Kubernetes' reason if it gives one.
std::string ReadinessOf(const Json& deployment, const std::vector<const Json*>& pods);

// A client that has asked a config replica for the namespace of a canary's branch, with the
// canary's label.
struct BranchClient {
  std::string id;
  std::string ip;
  bool live = false;
  // Whether it runs with the branch's release.
  bool has_release = false;
  bool rejects = false;
  std::string reason;
};

// How far a canary's pods are with fetching the release of its branch.
struct FetchStatus {
  // The names of the pods that have yet to take the release.
  std::vector<std::string> waiting;
  const BranchClient* rejecting = nullptr;
};

// Matches a client to a pod by its id, as the pod's name, or by its address. A live client that
// matches none stands in for one pod, since a client may report any id and address.
FetchStatus FetchStatusOf(const std::vector<const Json*>& pods,
                          const std::vector<BranchClient>& clients);

}  // namespace serin::admin::workloads
