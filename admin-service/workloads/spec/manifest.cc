#include "admin-service/workloads/spec/manifest.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "admin-service/workloads/kubernetes/yaml.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/model/limits.h"

namespace serin::admin::workloads {
namespace {

using kube::At;
using kube::ListAt;
using kube::TextAt;

constexpr const char* kContainers = "spec.template.spec.containers";

template <typename... Parts>
absl::Status BadManifest(const Parts&... parts) {
  return Error(reasons::kInvalidManifest, parts...);
}

// What Kubernetes and its tools write, and so comes along in the output of `kubectl get`.
bool IsBookkeeping(const std::string& key) {
  return key == kRestartedAt || key == "kubectl.kubernetes.io/last-applied-configuration" ||
         key == "pod-template-hash" || absl::StartsWith(key, "deployment.kubernetes.io/") ||
         absl::StartsWith(key, "serin/");
}

absl::StatusOr<Json> ChosenMetadata(const Json& object) {
  Json metadata = Json::object();
  for (const char* field : {"labels", "annotations"}) {
    const Json& entries = At(At(object, "metadata"), field);
    if (entries.is_null()) continue;
    if (!entries.is_object()) return BadManifest(field, " must be a mapping");
    for (const auto& entry : entries.items()) {
      if (IsBookkeeping(entry.key()) || (entry.key() == kVersionLabel && field[0] == 'l')) continue;
      if (!entry.value().is_string()) {
        return BadManifest("in ", field, ", the value of ", Quote(entry.key()),
                           " must be text; put it in quotes");
      }
      metadata[field][entry.key()] = entry.value();
    }
  }
  return metadata;
}

absl::Status CheckContainers(const Json& pod, const char* field) {
  const auto is_named_list = [](const Json& list) {
    return list.is_null() || (list.is_array() && std::ranges::none_of(list, [](const Json& item) {
                                return TextAt(item, "name").empty();
                              }));
  };
  if (!is_named_list(At(pod, field)))
    return BadManifest(field, " must be a list, each with a name");
  for (const Json& container : ListAt(pod, field)) {
    const std::string name = Quote(TextAt(container, "name"));
    if (!is_named_list(At(container, "env"))) {
      return BadManifest("the env of container ", name, " must be a list, each with a name");
    }
    for (const Json& variable : ListAt(container, "env")) {
      if (const Json& value = At(variable, "value"); value.is_null() || value.is_string()) continue;
      return BadManifest("in container ", name, ", the value of ", Quote(TextAt(variable, "name")),
                         " must be text; put it in quotes");
    }
  }
  return absl::OkStatus();
}

// `object` as a Deployment, or null if it has no pods to run.
Json AsDeployment(const Json& object) {
  const std::string kind = TextAt(object, "kind");
  const auto around = [](const Json& pod) { return Json{{"spec", {{"template", pod}}}}; };
  if (kind == "Deployment") return object;
  if (kind == "Pod") return around(object);
  if (kind == "PodTemplate") return around(At(object, "template"));
  if (!kind.empty()) return nullptr;
  if (!At(object, "spec.template").is_null()) return object;
  if (!At(object, "template").is_null()) return {{"spec", object}};
  return around(At(object, "containers").is_null() ? object : Json{{"spec", object}});
}

absl::Status CheckNoStrayFields(const Json& mapping, absl::string_view what,
                                std::vector<absl::string_view> known) {
  if (!mapping.is_object()) return absl::OkStatus();
  for (const auto& member : mapping.items()) {
    if (std::ranges::count(known, member.key()) > 0) continue;
    return BadManifest(what, " has no field ", Quote(member.key()));
  }
  return absl::OkStatus();
}

// A field that the manifest drops never reaches the API server, which would have refused it.
absl::Status CheckNothingIsLost(const Json& deployment) {
  std::vector<absl::string_view> fields{"replicas", "selector", "paused"};
  fields.insert(fields.end(), kChosenFields.begin(), kChosenFields.end());
  RETURN_IF_ERROR(CheckNoStrayFields(At(deployment, "spec"), "a Deployment's spec", fields));
  return CheckNoStrayFields(At(deployment, "spec.template"), "a pod template",
                            {"apiVersion", "kind", "metadata", "spec", "status"});
}

// Null if no container matches, or it is not clear which is meant.
Json* ContainerFor(Json& pod, const std::string& name, const std::string& id) {
  if (name.empty() && pod["containers"].size() == 1) return &pod["containers"][0];
  for (const char* field : {"containers", "initContainers"}) {
    for (size_t i = 0; i < ListAt(pod, field).size(); ++i) {
      if (pod[field][i]["name"] == (name.empty() ? id : name)) return &pod[field][i];
    }
  }
  return nullptr;
}

absl::Status SetImage(Json& manifest, const std::string& id, const std::string& setting) {
  const size_t equals = setting.find('=');
  const std::string name = equals == std::string::npos ? "" : setting.substr(0, equals);
  const std::string image = setting.substr(equals + 1);
  if (image.empty() || !std::ranges::all_of(image, absl::ascii_isgraph)) {
    return Error(reasons::kInvalidField, Quote(setting), " is not IMAGE or CONTAINER=IMAGE");
  }
  if (manifest.is_null()) {
    const Json containers = Json::array({{{"name", name.empty() ? id : name}}});
    ASSIGN_OR_RETURN(manifest, ManifestFrom(AsDeployment({{"containers", containers}})));
  }
  if (Json* container = ContainerFor(manifest["spec"]["template"]["spec"], name, id)) {
    (*container)["image"] = image;
    return absl::OkStatus();
  }
  const std::vector<std::string> names =
      ToVector(ListAt(manifest, kContainers),
               [](const Json& container) { return TextAt(container, "name"); });
  return Error(reasons::kInvalidField, "give ", Quote(image),
               " as CONTAINER=IMAGE, with one of the containers ", QuoteSome(names));
}

}  // namespace

absl::StatusOr<Json> ManifestFrom(const Json& deployment) {
  const Json& pod = At(deployment, "spec.template.spec");
  if (ListAt(pod, "containers").empty()) {
    return BadManifest("expected a pod template with containers, a Pod or a Deployment");
  }
  RETURN_IF_ERROR(CheckContainers(pod, "containers"));
  RETURN_IF_ERROR(CheckContainers(pod, "initContainers"));
  Json manifest{{"apiVersion", "apps/v1"}, {"kind", "Deployment"}};
  ASSIGN_OR_RETURN(manifest["metadata"], ChosenMetadata(deployment));
  for (const char* field : kChosenFields) {
    const Json& value = At(At(deployment, "spec"), field);
    if (!value.is_null()) manifest["spec"][field] = value;
  }
  ASSIGN_OR_RETURN(const Json metadata, ChosenMetadata(At(deployment, "spec.template")));
  manifest["spec"]["template"] = {{"metadata", metadata}, {"spec", pod}};
  return manifest;
}

absl::StatusOr<ManifestFile> ReadManifest(const std::string& text) {
  absl::StatusOr<std::vector<Json>> objects = kube::ReadObjects(text, limits::kManifestBytes);
  RETURN_IF_ERROR(Prefixed("the manifest", objects.status()));
  if (objects->size() == 1 && TextAt(objects->front(), "kind") == "List") {
    objects = Json::array_t(ListAt(objects->front(), "items"));
  }
  std::vector<Json> deployments;
  std::vector<std::string> others;
  for (const Json& object : *objects) {
    if (Json deployment = AsDeployment(object); !deployment.is_null()) {
      deployments.push_back(std::move(deployment));
    } else {
      others.push_back(absl::StrCat(TextAt(object, "kind"), " ", kube::NameOf(object)));
    }
  }
  if (deployments.size() != 1) {
    return BadManifest("the manifest must have one pod template, Pod or Deployment, but has ",
                       deployments.size(), others.empty() ? "" : ", and " + QuoteSome(others));
  }
  const Json& deployment = deployments.front();
  ManifestFile file{.name = kube::NameOf(deployment),
                    .ns = TextAt(deployment, "metadata.namespace")};
  ASSIGN_OR_RETURN(file.manifest, ManifestFrom(deployment));
  RETURN_IF_ERROR(CheckNothingIsLost(deployment));
  if (const Json& replicas = At(deployment, "spec.replicas"); !replicas.is_null()) {
    if (!replicas.is_number_integer()) return BadManifest("replicas must be a whole number");
    file.replicas = replicas.get<int64_t>();
  }
  // The scheduler has filled it in, and it would put every replica on that node.
  if (!At(deployment, "spec.template.metadata.uid").is_null()) {
    file.manifest["spec"]["template"]["spec"].erase("nodeName");
    file.warnings.emplace_back(
        "this Pod was saved from a cluster, so it may have sidecars and volumes that were "
        "injected; its Deployment is the better source");
  }
  if (!others.empty()) {
    file.warnings.push_back("only the pods are taken from the manifest, not " + QuoteSome(others));
  }
  return file;
}

Json ManifestOf(const Version& version) {
  return version.manifest().empty() ? Json() : Json::parse(version.manifest());
}

absl::StatusOr<Json> WithImages(Json manifest, const std::string& id,
                                const google::protobuf::RepeatedPtrField<std::string>& images) {
  RETURN_IF_ERROR(limits::CheckCount("images", images.size(), limits::kImagesPerChange));
  for (const std::string& setting : images) {
    RETURN_IF_ERROR(limits::CheckLength("an image", setting, limits::kDescriptionBytes));
    RETURN_IF_ERROR(SetImage(manifest, id, setting));
  }
  if (manifest.is_null()) {
    return Error(reasons::kInvalidField, "a first release needs a manifest or an image");
  }
  for (const Json& container : ListAt(manifest, kContainers)) {
    if (!TextAt(container, "image").empty()) continue;
    return BadManifest("container ", Quote(TextAt(container, "name")), " has no image");
  }
  return manifest;
}

std::vector<std::string> ImagesIn(const Json& deployment) {
  return ToVector(ListAt(deployment, kContainers),
                  [](const Json& container) { return TextAt(container, "image"); });
}

std::optional<int64_t> PortIn(const Json& deployment) {
  std::vector<int64_t> ports;
  for (const Json& container : ListAt(deployment, kContainers)) {
    for (const Json& port : ListAt(container, "ports")) {
      if (TextAt(port, "name") == "http") return kube::NumberAt(port, "containerPort");
      ports.push_back(kube::NumberAt(port, "containerPort"));
    }
  }
  return ports.size() == 1 ? std::optional(ports.front()) : std::nullopt;
}

}  // namespace serin::admin::workloads
