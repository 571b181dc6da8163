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

void Claim(Json& object, const Blueprint& blueprint) {
  object["metadata"]["labels"][kManagerLabel] = "serin";
  object["metadata"]["labels"][kWorkloadLabel] = blueprint.id();
  object["metadata"]["annotations"][kOwnerAnnotation] = blueprint.name.key();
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

Json TemplateFor(const Blueprint& blueprint, const Version& version, Json pod, const Json& live) {
  AddAll(pod, "labels", blueprint.PodLabels(version.iteration()));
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

absl::Status CheckForeignService(const Blueprint& blueprint, const Json& live) {
  const auto refuse = [&blueprint](absl::string_view why) {
    return Error(reasons::kClusterRefused, "there is a Service ", Quote(blueprint.id()),
                 " already, which ", why, "; change or delete it");
  };
  if (IsAnothers(live, blueprint)) return refuse("is another workload's");
  const kube::Labels selector = LabelsAt(live, "spec.selector");
  if (selector.empty() || !std::ranges::includes(blueprint.PodLabels(), selector)) {
    return refuse("does not select the pods of every version");
  }
  if (ServicePortOf(blueprint, live) != 0) return absl::OkStatus();
  return refuse(absl::StrCat("has no port that leads to ", blueprint.intent.port()));
}

}  // namespace

bool IsSerins(const Json& object) {
  return ValueOf(LabelsAt(object, "metadata.labels"), kManagerLabel) == "serin";
}

Json NewSerinObject(kube::Kind kind, const std::string& name, const Blueprint& blueprint) {
  Json object = kube::NewObject(kind, name, blueprint.place());
  object["metadata"]["labels"][kManagerLabel] = "serin";
  return object;
}

bool IsOwn(const Json& object, const Blueprint& blueprint) {
  const std::string& adopted = blueprint.intent.adopted_uid();
  return Annotation(object, kOwnerAnnotation) == blueprint.name.key() ||
         (!adopted.empty() && TextAt(object, "metadata.uid") == adopted);
}

bool IsAnothers(const Json& object, const Blueprint& blueprint) {
  return !Annotation(object, kOwnerAnnotation).empty() && !IsOwn(object, blueprint);
}

bool IsWrittenFrom(const Json& deployment, const Version& version) {
  return Annotation(deployment, kReleaseAnnotation) == version.uid();
}

Json DeploymentFor(const Blueprint& blueprint, const Version& version, int64_t replicas,
                   const Json& live) {
  const Json manifest = ManifestOf(version);
  const kube::Labels labels = blueprint.PodLabels(version.iteration());
  Json deployment = live;
  if (live.is_null()) {
    deployment = NewSerinObject(kube::Kind::kDeployment,
                                blueprint.DeploymentName(version.iteration()), blueprint);
    deployment["spec"]["selector"]["matchLabels"] = labels;
  }
  AddAll(deployment, "labels", LabelsAt(manifest, "metadata.labels"));
  AddAll(deployment, "labels", labels);
  AddAll(deployment, "annotations", LabelsAt(manifest, "metadata.annotations"));
  AddAll(deployment, "annotations", {{kReleaseAnnotation, version.uid()}});
  Claim(deployment, blueprint);

  Json& spec = deployment["spec"];
  for (const char* field : kChosenFields) spec.erase(field);
  spec.erase("paused");
  spec.update(At(manifest, "spec"));
  spec["template"] = TemplateFor(blueprint, version, spec["template"], live);
  spec["replicas"] = replicas;
  return deployment;
}

absl::StatusOr<Json> ServiceFor(const Blueprint& blueprint, const Json& live) {
  if (!live.is_null() && !IsOwn(live, blueprint)) {
    const absl::Status fits = CheckForeignService(blueprint, live);
    return fits.ok() ? absl::StatusOr<Json>(live) : fits;
  }
  Json service =
      live.is_null() ? NewSerinObject(kube::Kind::kService, blueprint.id(), blueprint) : live;
  Claim(service, blueprint);
  service["spec"]["selector"] = blueprint.PodLabels();
  Json& ports = service["spec"]["ports"];
  const auto port = std::ranges::find_if(
      ports, [](const Json& one) { return NumberAt(one, "port") == kServicePort; });
  if (port != ports.end()) {
    (*port)["targetPort"] = blueprint.intent.port();
  } else {
    // Istio takes the protocol from the name.
    ports.push_back(
        {{"name", "http"}, {"port", kServicePort}, {"targetPort", blueprint.intent.port()}});
  }
  return service;
}

int64_t ServicePortOf(const Blueprint& blueprint, const Json& service) {
  if (service.is_null() || IsOwn(service, blueprint)) return kServicePort;
  const Json::array_t& ports = ListAt(service, "spec.ports");
  const Json manifest = ManifestOf(blueprint.stable());
  for (const Json& port : ports) {
    if (TargetOf(port, manifest) == blueprint.intent.port()) return NumberAt(port, "port");
  }
  // The workload's port may have been given as the Service's.
  for (const Json& port : ports) {
    if (NumberAt(port, "port") == blueprint.intent.port()) return NumberAt(port, "port");
  }
  return ports.size() == 1 ? NumberAt(ports.front(), "port") : 0;
}

bool HasSubset(const Json& rule, int64_t iteration) {
  const Json& subset = ItemWith(rule, "spec.subsets", "name", SubsetName(iteration));
  return ValueOf(LabelsAt(subset, "labels"), kVersionLabel) == VersionName(iteration);
}

absl::StatusOr<Json> WithSubset(const Blueprint& blueprint, int64_t iteration, const Json& live) {
  Json rule = live;
  if (live.is_null()) {
    rule = NewSerinObject(kube::Kind::kDestinationRule, blueprint.id(), blueprint);
    Claim(rule, blueprint);
    rule["spec"]["host"] = blueprint.host();
  } else if (!blueprint.IsService(TextAt(live, "spec.host"))) {
    return Error(reasons::kClusterRefused, "there is a DestinationRule ", Quote(blueprint.id()),
                 " already, for the host ", Quote(TextAt(live, "spec.host")), "; rename it");
  }
  if (HasSubset(rule, iteration)) return rule;
  Json subset = Json::object();
  for (const Version* version : blueprint.versions()) {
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
