#include "admin-service/workloads/observe/pods.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

using kube::At;
using kube::ItemWith;
using kube::ListAt;
using kube::NumberAt;
using kube::TextAt;

constexpr size_t kMostReasonBytes = 500;

const Json& Condition(const Json& object, absl::string_view type) {
  return ItemWith(object, "status.conditions", "type", type);
}

// Of a condition, or of a container's state.
std::string ReasonIn(const Json& state) {
  const std::string reason = TextAt(state, "reason");
  const std::string message = Shorten(TextAt(state, "message"), kMostReasonBytes);
  return absl::StrCat(reason, reason.empty() || message.empty() ? "" : ": ", message);
}

std::string WhyNotReady(const Json& pod) {
  if (const Json& scheduled = Condition(pod, "PodScheduled"); At(scheduled, "status") == "False") {
    return ReasonIn(scheduled);
  }
  for (const char* field : {"status.initContainerStatuses", "status.containerStatuses"}) {
    for (const Json& container : ListAt(pod, field)) {
      const Json& waiting = At(container, "state.waiting");
      if (!waiting.is_null() && TextAt(waiting, "reason") != "PodInitializing") {
        return ReasonIn(waiting);
      }
    }
  }
  return ReasonIn(Condition(pod, "Ready"));
}

bool StatusIsCurrent(const Json& deployment) {
  return !deployment.is_null() && NumberAt(deployment, "status.observedGeneration") >=
                                      NumberAt(deployment, "metadata.generation");
}

}  // namespace

int64_t ReadyPods(const Json& deployment) {
  if (kube::IsTerminating(deployment)) return 0;
  // The status lags behind a scale-down.
  return std::min(NumberAt(deployment, "status.readyReplicas"), DesiredPods(deployment));
}

bool IsReady(const Json& pod) { return At(Condition(pod, "Ready"), "status") == "True"; }

int64_t RestartsOf(const Json& pod) {
  int64_t restarts = 0;
  for (const Json& container : ListAt(pod, "status.containerStatuses")) {
    restarts += NumberAt(container, "restartCount");
  }
  return restarts;
}

bool IsRolledOut(const Json& deployment) {
  const int64_t desired = DesiredPods(deployment);
  return StatusIsCurrent(deployment) && ReadyPods(deployment) > 0 &&
         NumberAt(deployment, "status.updatedReplicas") == desired &&
         NumberAt(deployment, "status.availableReplicas") == desired &&
         NumberAt(deployment, "status.replicas") == desired;
}

bool HasMissedDeadline(const Json& deployment) {
  return StatusIsCurrent(deployment) &&
         TextAt(Condition(deployment, "Progressing"), "reason") == "ProgressDeadlineExceeded";
}

std::string ReadinessOf(const Json& deployment, const std::vector<const Json*>& pods) {
  // Old pods that are still ready do not count towards a new template.
  const int64_t old_pods =
      NumberAt(deployment, "status.replicas") - NumberAt(deployment, "status.updatedReplicas");
  const int64_t ready =
      StatusIsCurrent(deployment) ? NumberAt(deployment, "status.readyReplicas") - old_pods : 0;
  std::string text =
      absl::StrCat(std::clamp<int64_t>(ready, 0, DesiredPods(deployment)), " of ",
                   DesiredPods(deployment), " pods of ", kube::NameOf(deployment), " are ready");
  if (HasMissedDeadline(deployment)) text += " (ProgressDeadlineExceeded)";
  const Json& failure = Condition(deployment, "ReplicaFailure");
  if (At(failure, "status") == "True") return absl::StrCat(text, ": ", ReasonIn(failure));
  for (const Json* pod : pods) {
    const std::string why = IsReady(*pod) || kube::IsTerminating(*pod) ? "" : WhyNotReady(*pod);
    if (!why.empty()) return absl::StrCat(text, "; ", kube::NameOf(*pod), ": ", why);
  }
  return text;
}

FetchStatus FetchStatusOf(const std::vector<const Json*>& pods,
                          const std::vector<BranchClient>& clients) {
  absl::flat_hash_map<std::string, const Json*> by_name_or_ip;
  for (const Json* pod : pods) {
    by_name_or_ip[kube::NameOf(*pod)] = pod;
    by_name_or_ip[TextAt(*pod, "status.podIP")] = pod;
  }
  by_name_or_ip.erase("");

  FetchStatus fetch_status;
  absl::flat_hash_set<const Json*> done;
  absl::flat_hash_set<std::string> unmatched;
  for (const BranchClient& client : clients) {
    auto pod = by_name_or_ip.find(client.id);
    if (pod == by_name_or_ip.end()) pod = by_name_or_ip.find(client.ip);
    const bool is_pods = pod != by_name_or_ip.end();
    if (!is_pods && !client.live) continue;
    if (client.rejects) fetch_status.rejecting = &client;
    if (client.has_release && is_pods) done.insert(pod->second);
    if (client.has_release && !is_pods) unmatched.insert(client.id + " " + client.ip);
  }
  for (const Json* pod : pods) {
    if (!done.contains(pod) && !kube::IsTerminating(*pod)) {
      fetch_status.waiting.push_back(kube::NameOf(*pod));
    }
  }
  if (fetch_status.waiting.size() <= unmatched.size()) fetch_status.waiting.clear();
  return fetch_status;
}

}  // namespace serin::admin::workloads
