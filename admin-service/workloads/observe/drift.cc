#include "admin-service/workloads/observe/drift.h"

#include "absl/strings/str_join.h"

#include "admin-service/workloads/observe/pods.h"
#include "admin-service/workloads/spec/manifest.h"
#include "admin-service/workloads/spec/objects.h"
#include "common/base/crypto.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

void AddVersionDrift(const Situation& situation, const Version& version, const Sight& sight,
                     std::vector<std::string>& drift) {
  const Blueprint& blueprint = situation.blueprint();
  const std::string name = "Deployment " + blueprint.DeploymentName(version.iteration());
  if (!HasSubset(situation.scene().destination_rule, version.iteration())) {
    drift.push_back("the DestinationRule lacks " + SubsetName(version.iteration()));
  }
  const Json& live = situation.DeploymentOf(version);
  if (live.is_null() || kube::IsTerminating(live)) {
    drift.push_back(name + " has been deleted");
    return;
  }
  const auto hash = sight.template_hashes().find(version.uid());
  if (hash == sight.template_hashes().end() || hash->second != TemplateHashOf(live)) {
    const std::vector<std::string> images = ImagesIn(ManifestOf(version));
    drift.push_back(
        ImagesIn(live) == images
            ? "the pod template of " + name + " has been changed"
            : absl::StrCat(name, " runs ", QuoteSome(ImagesIn(live)), ", not ", QuoteSome(images)));
  }
  if (&version == &blueprint.stable() && situation.AutoscalerOf(version) == nullptr &&
      DesiredPods(live) != blueprint.intent.replicas()) {
    drift.push_back(absl::StrCat(name, " is scaled to ", DesiredPods(live), ", not ",
                                 blueprint.intent.replicas()));
  }
}

std::string TrafficText(const Traffic& traffic) {
  const auto share = [](std::string* text, const auto& weight) {
    absl::StrAppend(text, weight.second, "% to ",
                    weight.first.empty() ? "any pod" : Quote(weight.first));
  };
  return absl::StrCat(
      absl::StrJoin(traffic.weights, " and ", share),
      traffic.header.empty() ? "" : ", and has a route for " + Quote(traffic.header));
}

std::string RouteDrift(const Situation& situation, const Route& route) {
  const Blueprint& blueprint = situation.blueprint();
  const Json& live = situation.scene().VirtualServiceOf(route);
  const absl::StatusOr<Json> wanted = situation.VirtualServiceFor(route, WantedSplit(blueprint));
  if (!wanted.ok()) return std::string(wanted.status().message());
  if (*wanted == live) return "";
  const std::string name = "VirtualService " + route.virtual_service();
  const Traffic traffic = TrafficIn(blueprint, route, live);
  if (traffic.weights.empty()) return name + " has no entry for the workload";
  const std::string is = TrafficText(traffic);
  const std::string should = TrafficText(TrafficIn(blueprint, route, *wanted));
  if (is == should) return "the entry in " + name + " has been changed";
  return absl::StrCat(name, " sends ", is, ", instead of ", should);
}

}  // namespace

std::string TemplateHashOf(const Json& deployment) {
  const Json& pod = kube::At(deployment, "spec.template");
  kube::Labels annotations = kube::LabelsAt(pod, "metadata.annotations");
  annotations.erase(kRestartedAt);
  return crypto::Sha256(
      Json::array({annotations, kube::At(pod, "metadata.labels"), kube::At(pod, "spec")}).dump());
}

std::vector<std::string> DriftIn(const Situation& situation, const Sight& sight) {
  const Blueprint& blueprint = situation.blueprint();
  std::vector<std::string> drift;
  for (const Version* version : blueprint.versions()) {
    AddVersionDrift(situation, *version, sight, drift);
  }
  const Json& service = situation.scene().service;
  if (const absl::StatusOr<Json> wanted = ServiceFor(blueprint, service); !wanted.ok()) {
    drift.emplace_back(wanted.status().message());
  } else if (*wanted != service) {
    drift.push_back(absl::StrCat("Service ", blueprint.id(), " has been ",
                                 service.is_null() ? "deleted" : "changed"));
  }
  for (const Route& route : blueprint.routes()) {
    if (std::string text = RouteDrift(situation, route); !text.empty()) drift.push_back(text);
  }
  if (const Json* stray = situation.StrayAutoscaler(blueprint.stable())) {
    drift.push_back(absl::StrCat("HorizontalPodAutoscaler ", kube::NameOf(*stray),
                                 " does not point at ",
                                 blueprint.DeploymentName(blueprint.stable().iteration())));
  }
  return drift;
}

std::vector<std::string> WarningsIn(const Situation& situation) {
  std::vector<std::string> warnings;
  for (const Traffic& traffic : situation.traffic()) {
    if (const auto entry = traffic.other_entries.find(""); entry != traffic.other_entries.end()) {
      warnings.push_back(entry->second +
                         " names no subset, so it reaches the pods of every version");
    }
    if (!traffic.shadowed_by.empty()) {
      warnings.push_back(traffic.shadowed_by +
                         " comes first, and takes all the workload's requests");
    }
  }
  if (const std::vector<std::string>& pods = situation.scene().lookalikes; !pods.empty()) {
    warnings.push_back("other pods have the workload's labels, and so get its traffic: " +
                       QuoteSome(pods));
  }
  for (const std::string& stray : situation.scene().strays) {
    warnings.push_back("Deployment " + stray +
                       " has the workload's label, but is no version of it");
  }
  if (const Json* autoscaler = situation.AutoscalerOf(situation.blueprint().stable())) {
    warnings.push_back("HorizontalPodAutoscaler " + kube::NameOf(*autoscaler) +
                       " sets the number of pods, so `replicas` does not");
  }
  return warnings;
}

}  // namespace serin::admin::workloads
