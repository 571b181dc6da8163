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
std::string WhatSelectsOnVersion(const Scene& scene, const Json& deployment) {
  const std::string old = kube::TextAt(deployment, "spec.template.metadata.labels.version");
  if (!kube::At(scene.service, "spec.selector.version").is_null()) return "its Service";
  if (old == VersionName(0)) return "";
  if (!kube::At(deployment, "spec.selector.matchLabels.version").is_null() ||
      !kube::ItemWith(deployment, "spec.selector.matchExpressions", "key", kVersionLabel)
           .is_null()) {
    return "its own selector, which Kubernetes lets nobody change,";
  }
  if (old.empty()) return "";
  const Json& subset =
      kube::ItemWith(scene.destination_rule, "spec.subsets", "labels.version", old);
  return subset.is_null() ? "" : "the subset " + Quote(kube::TextAt(subset, "name"));
}

}  // namespace

absl::Status Adopt(const Scene& scene, Blueprint& blueprint) {
  const Json& deployment = scene.DeploymentAt(0);
  const auto refuse = [&blueprint](const auto&... why) {
    return Error(reasons::kClusterRefused, "cannot adopt Deployment ", Quote(blueprint.id()),
                 " in ", blueprint.binding.namespace_(), ": ", why...);
  };
  if (deployment.is_null() || kube::IsTerminating(deployment)) return refuse("there is none");
  if (IsAnothers(deployment, blueprint)) {
    return refuse("its annotation serin/owner says that it is another workload's");
  }
  if (const std::string what = WhatSelectsOnVersion(scene, deployment); !what.empty()) {
    return refuse(what, " picks pods by the label `version`, which Serin must set to v0");
  }

  // Every version must go on matching what selects the present pods.
  const kube::Labels carried = kube::LabelsAt(deployment, "spec.template.metadata.labels");
  kube::Labels labels = kube::LabelsAt(scene.service, "spec.selector");
  if (!std::ranges::includes(carried, labels)) {
    return refuse("the Service of that name selects other pods");
  }
  labels.merge(kube::LabelsAt(deployment, "spec.selector.matchLabels"));
  labels.erase(kVersionLabel);
  labels.emplace("app", carried.contains("app") ? carried.at("app") : blueprint.id());

  Intent& intent = blueprint.intent;
  intent.clear_pod_labels();
  intent.mutable_pod_labels()->insert(labels.begin(), labels.end());
  // Its own labels stay on it alone: Helm or Argo CD would take a canary that had them for theirs.
  ASSIGN_OR_RETURN(const Json manifest, ManifestFrom({{"spec", kube::At(deployment, "spec")}}));
  intent.mutable_stable()->set_manifest(manifest.dump());
  intent.mutable_stable()->set_has_run(ReadyPods(deployment) > 0);
  intent.set_replicas(static_cast<int32_t>(std::max<int64_t>(1, DesiredPods(deployment))));
  intent.set_adopted_uid(kube::TextAt(deployment, "metadata.uid"));
  return absl::OkStatus();
}

}  // namespace serin::admin::workloads
