#include "admin-service/workloads/adoption.h"

#include <algorithm>

#include "admin-service/workloads/observe/pods.h"
#include "admin-service/workloads/spec/manifest.h"
#include "admin-service/workloads/spec/objects.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

// What picks the pods by a version label that they are about to lose. Empty if nothing does.
std::string WhatSelectsOnVersion(const ObservedObjects& objects, const Json& deployment) {
  const std::string old = kube::TextAt(deployment, "spec.template.metadata.labels.version");
  if (!kube::At(objects.service, "spec.selector.version").is_null()) return "its Service";
  if (old == VersionName(0)) return "";
  if (!kube::At(deployment, "spec.selector.matchLabels.version").is_null() ||
      !kube::ItemWith(deployment, "spec.selector.matchExpressions", "key", kVersionLabel)
           .is_null()) {
    return "its own selector, which Kubernetes lets nobody change,";
  }
  if (old.empty()) return "";
  const Json& subset =
      kube::ItemWith(objects.destination_rule, "spec.subsets", "labels.version", old);
  return subset.is_null() ? "" : "the subset " + Quote(kube::TextAt(subset, "name"));
}

}  // namespace

absl::Status Adopt(const ObservedObjects& objects, DesiredState& desired) {
  const Json& deployment = objects.DeploymentAt(0);
  const auto refuse = [&desired](const auto&... why) {
    return Error(reasons::kClusterRefused, "cannot adopt Deployment ", Quote(desired.id()), " in ",
                 desired.binding.namespace_(), ": ", why...);
  };
  if (deployment.is_null() || kube::IsTerminating(deployment)) return refuse("there is none");
  if (IsOwnedByAnother(deployment, desired)) {
    return refuse("its annotation serin/owner says that it is another workload's");
  }
  if (const std::string what = WhatSelectsOnVersion(objects, deployment); !what.empty()) {
    return refuse(what, " picks pods by the label `version`, which Serin must set to v0");
  }

  // Every version must go on matching what selects the present pods.
  const kube::Labels carried = kube::LabelsAt(deployment, "spec.template.metadata.labels");
  kube::Labels labels = kube::LabelsAt(objects.service, "spec.selector");
  if (!std::ranges::includes(carried, labels)) {
    return refuse("the Service of that name selects other pods");
  }
  labels.merge(kube::LabelsAt(deployment, "spec.selector.matchLabels"));
  labels.erase(kVersionLabel);
  labels.emplace("app", carried.contains("app") ? carried.at("app") : desired.id());

  WorkloadSpec& spec = desired.spec;
  spec.clear_pod_labels();
  spec.mutable_pod_labels()->insert(labels.begin(), labels.end());
  // Its own labels stay on it alone: Helm or Argo CD would take a canary that had them for theirs.
  ASSIGN_OR_RETURN(const Json manifest, ManifestFrom({{"spec", kube::At(deployment, "spec")}}));
  spec.mutable_stable()->set_manifest(manifest.dump());
  spec.mutable_stable()->set_has_run(ReadyPods(deployment) > 0);
  spec.set_replicas(static_cast<int32_t>(std::max<int64_t>(1, DesiredPods(deployment))));
  spec.set_adopted_uid(kube::TextAt(deployment, "metadata.uid"));
  return absl::OkStatus();
}

}  // namespace serin::admin::workloads
