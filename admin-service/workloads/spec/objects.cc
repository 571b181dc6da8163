#include "admin-service/workloads/spec/objects.h"

#include <algorithm>

#include "admin-service/workloads/spec/manifest.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

using kube::At;
using kube::ItemWith;
using kube::LabelsAt;
using kube::ListAt;
using kube::NumberAt;
using kube::TextAt;
using kube::ValueOf;

constexpr const char* kManagerLabel = "app.kubernetes.io/managed-by";
constexpr const char* kOwnerAnnotation = "serin/owner";
constexpr const char* kReleaseAnnotation = "serin/release";
constexpr int kServicePort = 80;

std::string Annotation(const Json& object, const char* key) {
  return ValueOf(LabelsAt(object, "metadata.annotations"), key);
}

void Claim(Json& object, const DesiredState& desired) {
  object["metadata"]["labels"][kManagerLabel] = "serin";
  object["metadata"]["labels"][kWorkloadLabel] = desired.id();
  object["metadata"]["annotations"][kOwnerAnnotation] = desired.name.key();
}

void AddAll(Json& object, const char* field, const kube::Labels& entries) {
  for (const auto& [key, value] : entries) object["metadata"][field][key] = value;
}

// Serin's clients take a list of labels, and Apollo's only one.
void SetLabelVariables(Json& container, const std::string& label) {
  Json given = ItemWith(container, "env", "name", "SERIN_LABEL");
  std::string own = TextAt(given, "value");
  Json::array_t variables = ListAt(container, "env");
  std::erase_if(variables, [](const Json& variable) {
    return variable["name"] == "SERIN_LABEL" || variable["name"] == "APOLLO_LABEL";
  });
  if (given.contains("valueFrom")) {
    given["name"] = "SERIN_OWN_LABEL";
    variables.push_back(given);
    own = "$(SERIN_OWN_LABEL)";
  }
  variables.push_back(
      {{"name", "SERIN_LABEL"}, {"value", own.empty() ? label : own + "," + label}});
  variables.push_back({{"name", "APOLLO_LABEL"}, {"value", label}});
  container["env"] = variables;
}

Json TemplateFor(const DesiredState& desired, const Version& version, Json pod, const Json& live) {
  AddAll(pod, "labels", desired.PodLabels(version.iteration()));
  // Dropping it would restart every pod, even in a release that only scales.
  if (const std::string time = Annotation(At(live, "spec.template"), kRestartedAt); !time.empty()) {
    pod["metadata"]["annotations"][kRestartedAt] = time;
  }
  for (const char* field : {"containers", "initContainers"}) {
    if (version.label().empty() || !pod["spec"].contains(field)) continue;
    for (Json& container : pod["spec"][field]) SetLabelVariables(container, version.label());
  }
  return pod;
}

// The pods' port that a Service's port leads to, which it may give by name.
int64_t TargetOf(const Json& port, const Json& manifest) {
  const std::string name = TextAt(port, "targetPort");
  if (name.empty()) return NumberAt(port, "targetPort");
  for (const Json& container : ListAt(manifest, "spec.template.spec.containers")) {
    const Json& named = ItemWith(container, "ports", "name", name);
    if (!named.is_null()) return NumberAt(named, "containerPort");
  }
  return 0;
}

absl::Status CheckForeignService(const DesiredState& desired, const Json& live) {
  const auto refuse = [&desired](absl::string_view why) {
    return Error(reasons::kClusterRefused, "there is a Service ", Quote(desired.id()),
                 " already, which ", why, "; change or delete it");
  };
  if (IsOwnedByAnother(live, desired)) return refuse("is another workload's");
  const kube::Labels selector = LabelsAt(live, "spec.selector");
  if (selector.empty() || !std::ranges::includes(desired.PodLabels(), selector)) {
    return refuse("does not select the pods of every version");
  }
  if (ServicePortOf(desired, live) != 0) return absl::OkStatus();
  return refuse(absl::StrCat("has no port that leads to ", desired.spec.port()));
}

}  // namespace

bool IsManagedBySerin(const Json& object) {
  return ValueOf(LabelsAt(object, "metadata.labels"), kManagerLabel) == "serin";
}

Json NewSerinObject(kube::Kind kind, const std::string& name, const DesiredState& desired) {
  Json object = kube::NewObject(kind, name, desired.namespace_ref());
  object["metadata"]["labels"][kManagerLabel] = "serin";
  return object;
}

bool IsOwn(const Json& object, const DesiredState& desired) {
  const std::string& adopted = desired.spec.adopted_uid();
  return Annotation(object, kOwnerAnnotation) == desired.name.key() ||
         (!adopted.empty() && TextAt(object, "metadata.uid") == adopted);
}

bool IsOwnedByAnother(const Json& object, const DesiredState& desired) {
  return !Annotation(object, kOwnerAnnotation).empty() && !IsOwn(object, desired);
}

bool IsWrittenFrom(const Json& deployment, const Version& version) {
  return Annotation(deployment, kReleaseAnnotation) == version.uid();
}

Json DeploymentFor(const DesiredState& desired, const Version& version, int64_t replicas,
                   const Json& live) {
  const Json manifest = ManifestOf(version);
  const kube::Labels labels = desired.PodLabels(version.iteration());
  Json deployment = live;
  if (live.is_null()) {
    deployment = NewSerinObject(kube::Kind::kDeployment,
                                desired.DeploymentName(version.iteration()), desired);
    deployment["spec"]["selector"]["matchLabels"] = labels;
  }
  AddAll(deployment, "labels", LabelsAt(manifest, "metadata.labels"));
  AddAll(deployment, "labels", labels);
  AddAll(deployment, "annotations", LabelsAt(manifest, "metadata.annotations"));
  AddAll(deployment, "annotations", {{kReleaseAnnotation, version.uid()}});
  Claim(deployment, desired);

  Json& spec = deployment["spec"];
  for (const char* field : kChosenFields) spec.erase(field);
  spec.erase("paused");
  spec.update(At(manifest, "spec"));
  spec["template"] = TemplateFor(desired, version, spec["template"], live);
  spec["replicas"] = replicas;
  return deployment;
}

absl::StatusOr<Json> ServiceFor(const DesiredState& desired, const Json& live) {
  if (!live.is_null() && !IsOwn(live, desired)) {
    const absl::Status fits = CheckForeignService(desired, live);
    return fits.ok() ? absl::StatusOr<Json>(live) : fits;
  }
  Json service =
      live.is_null() ? NewSerinObject(kube::Kind::kService, desired.id(), desired) : live;
  Claim(service, desired);
  service["spec"]["selector"] = desired.PodLabels();
  Json& ports = service["spec"]["ports"];
  const auto port = std::ranges::find_if(
      ports, [](const Json& one) { return NumberAt(one, "port") == kServicePort; });
  if (port != ports.end()) {
    (*port)["targetPort"] = desired.spec.port();
  } else {
    // Istio takes the protocol from the name.
    ports.push_back(
        {{"name", "http"}, {"port", kServicePort}, {"targetPort", desired.spec.port()}});
  }
  return service;
}

int64_t ServicePortOf(const DesiredState& desired, const Json& service) {
  if (service.is_null() || IsOwn(service, desired)) return kServicePort;
  const Json::array_t& ports = ListAt(service, "spec.ports");
  const Json manifest = ManifestOf(desired.stable());
  for (const Json& port : ports) {
    if (TargetOf(port, manifest) == desired.spec.port()) return NumberAt(port, "port");
  }
  // The workload's port may have been given as the Service's.
  for (const Json& port : ports) {
    if (NumberAt(port, "port") == desired.spec.port()) return NumberAt(port, "port");
  }
  return ports.size() == 1 ? NumberAt(ports.front(), "port") : 0;
}

bool HasSubset(const Json& rule, int64_t iteration) {
  const Json& subset = ItemWith(rule, "spec.subsets", "name", SubsetName(iteration));
  return ValueOf(LabelsAt(subset, "labels"), kVersionLabel) == VersionName(iteration);
}

absl::StatusOr<Json> WithSubset(const DesiredState& desired, int64_t iteration, const Json& live) {
  Json rule = live;
  if (live.is_null()) {
    rule = NewSerinObject(kube::Kind::kDestinationRule, desired.id(), desired);
    Claim(rule, desired);
    rule["spec"]["host"] = desired.host();
  } else if (!desired.IsService(TextAt(live, "spec.host"))) {
    return Error(reasons::kClusterRefused, "there is a DestinationRule ", Quote(desired.id()),
                 " already, for the host ", Quote(TextAt(live, "spec.host")), "; rename it");
  }
  if (HasSubset(rule, iteration)) return rule;
  Json subset = Json::object();
  for (const Version* version : desired.versions()) {
    const Json& sibling = ItemWith(rule, "spec.subsets", "name", SubsetName(version->iteration()));
    if (!sibling.is_null()) subset = sibling;
  }
  subset["name"] = SubsetName(iteration);
  subset["labels"] = {{kVersionLabel, VersionName(iteration)}};
  rule = WithoutSubset(iteration, std::move(rule));
  rule["spec"]["subsets"].push_back(subset);
  return rule;
}

Json WithoutSubset(int64_t iteration, Json live) {
  Json::array_t subsets = ListAt(live, "spec.subsets");
  std::erase_if(subsets, [iteration](const Json& subset) {
    return TextAt(subset, "name") == SubsetName(iteration);
  });
  live["spec"]["subsets"] = subsets;
  return live;
}

}  // namespace serin::admin::workloads
