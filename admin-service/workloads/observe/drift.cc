#include "admin-service/workloads/observe/drift.h"

#include "absl/strings/str_join.h"

#include "admin-service/workloads/observe/pods.h"
#include "admin-service/workloads/spec/manifest.h"
#include "admin-service/workloads/spec/objects.h"
#include "common/base/crypto.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

void AddVersionDrift(const ObservedState& observed, const Version& version,
                     const WorkloadStatus& status, std::vector<std::string>& drift) {
  const DesiredState& desired = observed.desired();
  const std::string name = "Deployment " + desired.DeploymentName(version.iteration());
  if (!HasSubset(observed.objects().destination_rule, version.iteration())) {
    drift.push_back("the DestinationRule lacks " + SubsetName(version.iteration()));
  }
  const Json& live = observed.DeploymentOf(version);
  if (live.is_null() || kube::IsTerminating(live)) {
    drift.push_back(name + " has been deleted");
    return;
  }
  const auto hash = status.template_hashes().find(version.uid());
  if (hash == status.template_hashes().end() || hash->second != TemplateHashOf(live)) {
    const std::vector<std::string> images = ImagesIn(ManifestOf(version));
    drift.push_back(
        ImagesIn(live) == images
            ? "the pod template of " + name + " has been changed"
            : absl::StrCat(name, " runs ", QuoteSome(ImagesIn(live)), ", not ", QuoteSome(images)));
  }
  if (&version == &desired.stable() && observed.AutoscalerOf(version) == nullptr &&
      DesiredPods(live) != desired.spec.replicas()) {
    drift.push_back(
        absl::StrCat(name, " is scaled to ", DesiredPods(live), ", not ", desired.spec.replicas()));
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

std::string RouteDrift(const ObservedState& observed, const Route& route) {
  const DesiredState& desired = observed.desired();
  const Json& live = observed.objects().VirtualServiceOf(route);
  const absl::StatusOr<Json> wanted = observed.VirtualServiceFor(route, WantedSplit(desired));
  if (!wanted.ok()) return std::string(wanted.status().message());
  if (*wanted == live) return "";
  const std::string name = "VirtualService " + route.virtual_service();
  const Traffic traffic = TrafficIn(desired, route, live);
  if (traffic.weights.empty()) return name + " has no entry for the workload";
  const std::string is = TrafficText(traffic);
  const std::string should = TrafficText(TrafficIn(desired, route, *wanted));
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

std::vector<std::string> DriftIn(const ObservedState& observed, const WorkloadStatus& status) {
  const DesiredState& desired = observed.desired();
  std::vector<std::string> drift;
  for (const Version* version : desired.versions()) {
    AddVersionDrift(observed, *version, status, drift);
  }
  const Json& service = observed.objects().service;
  if (const absl::StatusOr<Json> wanted = ServiceFor(desired, service); !wanted.ok()) {
    drift.emplace_back(wanted.status().message());
  } else if (*wanted != service) {
    drift.push_back(absl::StrCat("Service ", desired.id(), " has been ",
                                 service.is_null() ? "deleted" : "changed"));
  }
  for (const Route& route : desired.routes()) {
    if (std::string text = RouteDrift(observed, route); !text.empty()) drift.push_back(text);
  }
  if (const Json* stray = observed.StrayAutoscaler(desired.stable())) {
    drift.push_back(absl::StrCat("HorizontalPodAutoscaler ", kube::NameOf(*stray),
                                 " does not point at ", desired.StableName()));
  }
  return drift;
}

std::vector<std::string> WarningsIn(const ObservedState& observed) {
  std::vector<std::string> warnings;
  for (const Traffic& traffic : observed.traffic()) {
    if (const auto entry = traffic.other_entries.find(""); entry != traffic.other_entries.end()) {
      warnings.push_back(entry->second +
                         " names no subset, so it reaches the pods of every version");
    }
    if (!traffic.shadowed_by.empty()) {
      warnings.push_back(traffic.shadowed_by +
                         " comes first, and takes all the workload's requests");
    }
  }
  if (const std::vector<std::string>& pods = observed.objects().foreign_pods; !pods.empty()) {
    warnings.push_back("other pods have the workload's labels, and so get its traffic: " +
                       QuoteSome(pods));
  }
  for (const std::string& stray : observed.objects().strays) {
    warnings.push_back("Deployment " + stray +
                       " has the workload's label, but is no version of it");
  }
  if (const Json* autoscaler = observed.AutoscalerOf(observed.desired().stable())) {
    warnings.push_back("HorizontalPodAutoscaler " + kube::NameOf(*autoscaler) +
                       " sets the number of pods, so `replicas` does not");
  }
  return warnings;
}

}  // namespace serin::admin::workloads
