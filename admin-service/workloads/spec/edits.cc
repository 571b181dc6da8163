#include "admin-service/workloads/spec/edits.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "admin-service/core/conventions.h"
#include "admin-service/workloads/spec/dns_names.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin::workloads {
namespace {

using v1::Workload;

constexpr size_t kReleaseUidBytes = 8;
constexpr size_t kMostFormerRoutes = 16;
constexpr int kUsualWeight = 10;

absl::StatusOr<Json> ManifestAfter(const v1::PodChange& pods,
                                   const std::optional<ManifestFile>& file,
                                   const DesiredState& desired, Warnings& warnings) {
  ASSIGN_OR_RETURN(Json manifest, WithImages(file ? file->manifest : ManifestOf(desired.stable()),
                                             desired.id(), pods.images()));
  RETURN_IF_ERROR(
      limits::CheckLength("the manifest as JSON", manifest.dump(), limits::kManifestBytes));
  if (!file) return manifest;
  warnings = file->warnings;
  if (!file->ns.empty() && file->ns != desired.binding.namespace_()) {
    warnings.push_back(absl::StrCat("the manifest's namespace ", Quote(file->ns),
                                    " is not used: the workload is bound to ",
                                    desired.binding.namespace_()));
  }
  const kube::Labels given = kube::LabelsAt(manifest, "spec.template.metadata.labels");
  for (const auto& [key, value] : desired.PodLabels()) {
    if (!given.contains(key) || given.at(key) == value) continue;
    warnings.push_back(absl::StrCat("the pods' label ", key, " will be ", value, ", not ",
                                    Quote(given.at(key)), ", since the Service selects it"));
  }
  return manifest;
}

absl::Status SetReplicas(const v1::DeployWorkloadRequest& request,
                         const std::optional<ManifestFile>& file, WorkloadSpec& spec) {
  int64_t replicas = std::max(1, spec.replicas());
  if (file && file->replicas) replicas = *file->replicas;
  if (request.has_replicas()) replicas = request.replicas();
  if (replicas < 1 || replicas > limits::kWorkloadReplicas) {
    return Error(reasons::kInvalidField, "replicas is ", replicas, ", but must be from 1 to ",
                 limits::kWorkloadReplicas);
  }
  spec.set_replicas(static_cast<int32_t>(replicas));
  return absl::OkStatus();
}

absl::Status SetPort(const v1::DeployWorkloadRequest& request, const Json& manifest,
                     WorkloadSpec& spec, Warnings& warnings) {
  constexpr int kHighestPort = 65535;
  std::optional<int64_t> port = spec.port() == 0 ? PortIn(manifest) : spec.port();
  if (request.has_port()) port = request.port();
  if (!port) {
    return Error(reasons::kInvalidField,
                 "give the port that the pods listen on, since their template does not tell");
  }
  if (*port < 1 || *port > kHighestPort) {
    return Error(reasons::kInvalidField, "the port is ", *port, ", but must be from 1 to 65535");
  }
  if (spec.port() != 0 && spec.port() != *port) {
    warnings.push_back(
        absl::StrCat("requests go to port ", *port,
                     " at once, and fail at any pod that does not listen there yet"));
  }
  spec.set_port(static_cast<int32_t>(*port));
  return absl::OkStatus();
}

void WarnOfOtherPort(const Json& manifest, const WorkloadSpec& spec, Warnings& warnings) {
  if (const std::optional<int64_t> port = PortIn(manifest); port && *port != spec.port()) {
    warnings.push_back(absl::StrCat("the pod template has the port ", *port,
                                    ", but requests go to the workload's, which is ", spec.port()));
  }
}

std::string UsualVirtualService(const std::string& host) {
  return "virtual-service-" + absl::StrReplaceAll(host, {{".", "-"}, {"*", "any"}});
}

absl::Status CheckGateway(const Route& route) {
  if (route.gateway().empty() || route.host().empty()) {
    return Error(reasons::kInvalidField, "a gateway route needs both a gateway and a host");
  }
  if (route.gateway() == kMeshGateway) {
    return Error(reasons::kInvalidField, "`mesh` is no gateway; ask for a mesh route instead");
  }
  for (const absl::string_view part : absl::StrSplit(route.gateway(), absl::MaxSplits('/', 1))) {
    RETURN_IF_ERROR(CheckDnsName("a part of the gateway", part));
  }
  if (route.host() != "*") {
    RETURN_IF_ERROR(CheckDnsName("the host", absl::StripPrefix(route.host(), "*.")));
  }
  RETURN_IF_ERROR(limits::CheckLength("the path", route.path(), limits::kTermBytes));
  if (!absl::StartsWith(route.path(), "/") ||
      !std::ranges::all_of(route.path(), absl::ascii_isgraph) ||
      route.path().find_first_of("*?#") != std::string::npos) {
    return Error(reasons::kInvalidField, "the path is ", Quote(route.path()),
                 ", but must be a plain prefix, like /shop");
  }
  return CheckDnsName("the VirtualService's name", route.virtual_service());
}

absl::Status MergeGateway(const Route& given, Route& route) {
  if (route.virtual_service() == UsualVirtualService(route.host())) route.clear_virtual_service();
  route.MergeFrom(given);
  absl::AsciiStrToLower(route.mutable_host());
  if (route.path().empty()) route.set_path("/");
  if (route.virtual_service().empty()) route.set_virtual_service(UsualVirtualService(route.host()));
  return CheckGateway(route);
}

bool IsAmong(const Route& route, const std::vector<Route>& routes) {
  return std::ranges::any_of(routes, [&route](const Route& other) {
    return other.virtual_service() == route.virtual_service() && other.path() == route.path();
  });
}

// Puts the request's gateway and mesh routes into the spec. The routes that they replace are kept
// as former routes, for the reconciler to remove.
absl::Status SetRoutes(const v1::DeployWorkloadRequest& request, DesiredState& desired) {
  WorkloadSpec& spec = desired.spec;
  std::vector<Route> earlier = desired.routes();
  earlier.insert(earlier.end(), spec.former_routes().begin(), spec.former_routes().end());

  if (request.remove_gateway()) spec.clear_gateway();
  if (request.has_gateway())
    RETURN_IF_ERROR(MergeGateway(request.gateway(), *spec.mutable_gateway()));
  if (request.has_mesh()) spec.set_mesh(request.mesh());
  if (spec.mesh() && spec.gateway().virtual_service() == desired.id()) {
    return Error(reasons::kInvalidField, "the mesh route would have VirtualService ", desired.id(),
                 " too; if that lists the gateway `mesh`, the gateway route covers both");
  }

  spec.clear_former_routes();
  for (const Route& route : earlier) {
    if (!IsAmong(route, desired.routes())) *spec.add_former_routes() = route;
  }
  return limits::CheckCount("changes of route that no release has finished",
                            spec.former_routes_size(), kMostFormerRoutes);
}

absl::Status CheckStableRuns(const DesiredState& desired, const WorkloadStatus& status) {
  const auto seen = status.versions().find(desired.stable().iteration());
  std::string why;
  if (desired.state() == Workload::STATE_RELEASING) {
    why = absl::StrCat("its release has not finished", status.message().empty() ? "" : ": ",
                       status.message());
  } else if (seen == status.versions().end() || seen->second.ready_replicas() == 0) {
    why = "no pod of " + desired.StableName() + " is ready";
  } else {
    return absl::OkStatus();
  }
  return Error(reasons::kNoStableVersion, "a canary needs a stable version running, and ",
               Describe(desired.name), " has none, as ", why);
}

}  // namespace

absl::StatusOr<std::optional<ManifestFile>> FileIn(const v1::PodChange& pods) {
  if (pods.manifest().empty()) return std::nullopt;
  return ReadManifest(pods.manifest());
}

absl::StatusOr<DesiredState> NewDesiredState(const ResourceName& name, const v1::Binding& binding) {
  const std::string& id = name.workload.key();
  if (!Id::Parse(IdKind::kWorkload, id).ok() || !CheckDnsLabel("", id).ok() ||
      !absl::ascii_isalpha(id.front())) {
    return Error(reasons::kInvalidName, Quote(id),
                 " cannot be a workload's name, which is also its Service's: name it with up to 52 "
                 "letters, digits and inner dashes, with a letter first");
  }
  DesiredState desired{.binding = binding};
  ASSIGN_OR_RETURN(desired.name, ResourceName::Parse(binding.name()));
  desired.name.workload = Id(id);
  desired.spec.set_name(desired.name.str());
  (*desired.spec.mutable_pod_labels())["app"] = id;
  return desired;
}

absl::Status CheckNoCanaryOrDeletion(const DesiredState& desired, absl::string_view what) {
  if (desired.state() == Workload::STATE_DELETING) {
    return Error(reasons::kWorkloadDeleting, Describe(desired.name), " is being deleted");
  }
  if (!desired.spec.has_canary()) return absl::OkStatus();
  return Error(reasons::kCanaryInProgress, what, " needs no canary in progress, but ",
               Describe(desired.name), " has ", desired.CanaryName(),
               desired.state() == Workload::STATE_CANARY ? "; ratify or retract it first"
                                                         : ", which is ending; wait for that");
}

absl::Status CheckHasRoute(const DesiredState& desired) {
  if (!desired.routes().empty()) return absl::OkStatus();
  return Error(reasons::kNoRoute, "a canary needs a gateway or a mesh route to split, and ",
               Describe(desired.name), " has neither; add one in a normal release");
}

absl::Status CheckCanaryIs(const DesiredState& desired,
                           std::initializer_list<Workload::State> states) {
  if (std::ranges::count(states, desired.state()) > 0) return absl::OkStatus();
  if (!desired.spec.has_canary()) {
    return Error(reasons::kNoCanary, Describe(desired.name), " has no canary");
  }
  return Error(reasons::kNoCanary, "the canary of ", Describe(desired.name), " is being ",
               desired.state() == Workload::STATE_RATIFYING ? "ratified" : "retracted");
}

void ReplaceStableVersion(const std::string& manifest, DesiredState& desired) {
  Version& stable = *desired.spec.mutable_stable();
  // The canary label is no longer needed, but removing only that would restart the pods.
  if (manifest != stable.manifest()) {
    stable.set_manifest(manifest);
    stable.clear_label();
    stable.clear_has_run();
    stable.clear_restored();
  }
  stable.set_uid(crypto::RandomHex(kReleaseUidBytes));
  desired.spec.set_state(Workload::STATE_RELEASING);
}

absl::StatusOr<Warnings> ApplyReleaseRequest(const v1::DeployWorkloadRequest& request,
                                             const std::optional<ManifestFile>& file,
                                             DesiredState& desired) {
  RETURN_IF_ERROR(CheckNoCanaryOrDeletion(desired, "a normal release, or scaling,"));
  Warnings warnings;
  ASSIGN_OR_RETURN(const Json manifest, ManifestAfter(request.pods(), file, desired, warnings));
  RETURN_IF_ERROR(SetReplicas(request, file, desired.spec));
  RETURN_IF_ERROR(SetPort(request, manifest, desired.spec, warnings));
  RETURN_IF_ERROR(SetRoutes(request, desired));
  if (!request.has_port()) WarnOfOtherPort(manifest, desired.spec, warnings);
  if (kube::TextAt(manifest, "spec.strategy.type") == "Recreate") {
    warnings.emplace_back("with the strategy Recreate, a normal release leaves no pod for a while");
  }
  ReplaceStableVersion(manifest.dump(), desired);
  return warnings;
}

void AddCanaryVersion(const std::string& manifest, DesiredState& desired) {
  Version& version = *desired.spec.mutable_canary()->mutable_version();
  version.set_iteration(desired.stable().iteration() + 1);
  version.set_uid(crypto::RandomHex(kReleaseUidBytes));
  version.set_manifest(manifest);
  desired.spec.set_state(Workload::STATE_CANARY);
}

absl::StatusOr<Warnings> ApplyCanaryRequest(const v1::StartCanaryRequest& request,
                                            const std::optional<ManifestFile>& file,
                                            const WorkloadStatus& status, DesiredState& desired) {
  RETURN_IF_ERROR(CheckNoCanaryOrDeletion(desired, "a canary"));
  RETURN_IF_ERROR(CheckStableRuns(desired, status));
  RETURN_IF_ERROR(CheckHasRoute(desired));
  const int weight = request.has_weight() ? request.weight() : kUsualWeight;
  RETURN_IF_ERROR(CheckWeight(weight));
  ASSIGN_OR_RETURN(const std::string header, ParseHeaderMatch(request.header()));
  Warnings warnings;
  ASSIGN_OR_RETURN(const Json manifest, ManifestAfter(request.pods(), file, desired, warnings));

  WorkloadSpec& spec = desired.spec;
  if (file && file->replicas && *file->replicas != spec.replicas()) {
    warnings.emplace_back("the manifest's replicas are not used: scale in a normal release");
  }
  WarnOfOtherPort(manifest, spec, warnings);
  if (manifest.dump() == desired.stable().manifest() && request.branch().empty()) {
    warnings.emplace_back("the canary has the same pod template as the stable version");
  }
  for (const Json& container : kube::ListAt(manifest, "spec.template.spec.containers")) {
    if (!request.branch().empty() &&
        !kube::ItemWith(container, "env", "name", "APOLLO_LABEL").is_null()) {
      warnings.push_back(
          absl::StrCat("container ", Quote(kube::TextAt(container, "name")),
                       " loses its own APOLLO_LABEL: Apollo's clients have only one"));
    }
  }
  if (!spec.mesh()) {
    warnings.emplace_back(
        "the workload has no mesh route, so callers inside the cluster reach the new pods as soon "
        "as they are ready, whatever the weight");
  }
  AddCanaryVersion(manifest.dump(), desired);
  spec.mutable_canary()->set_weight(weight);
  spec.mutable_canary()->set_header(header);
  return warnings;
}

absl::Status CheckWeight(int weight) {
  if (weight >= 0 && weight <= 100) return absl::OkStatus();
  return Error(reasons::kInvalidField, "the weight is ", weight,
               ", but must be a percentage from 0 to 100");
}

absl::StatusOr<std::string> ParseHeaderMatch(const std::string& text) {
  if (text.empty()) return text;
  RETURN_IF_ERROR(limits::CheckLength("the header", text, limits::kTermBytes));
  const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('=', 1));
  const std::string name = absl::AsciiStrToLower(absl::StripAsciiWhitespace(parts.first));
  const absl::string_view value = absl::StripAsciiWhitespace(parts.second);
  if (value.empty() || outbound::HeaderName(absl::StrCat(name, ":", value)).value_or("") != name ||
      name.empty()) {
    return Error(reasons::kInvalidField, "the header is ", Quote(text),
                 ", but must be NAME=VALUE in printable ASCII, like x-canary=yes");
  }
  return absl::StrCat(name, "=", value);
}

}  // namespace serin::admin::workloads
