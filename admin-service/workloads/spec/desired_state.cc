#include "admin-service/workloads/spec/desired_state.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

namespace serin::admin::workloads {

std::string DesiredState::host() const {
  return absl::StrCat(id(), ".", binding.namespace_(), ".svc.", binding.cluster_domain());
}

bool DesiredState::IsService(absl::string_view host_name) const {
  const std::string in_namespace = absl::StrCat(id(), ".", binding.namespace_());
  return host_name == id() || host_name == in_namespace || host_name == in_namespace + ".svc" ||
         host_name == host();
}

std::string DesiredState::DeploymentName(int64_t iteration) const {
  return iteration == 0 ? id() : absl::StrCat(id(), "-", VersionName(iteration));
}

kube::Labels DesiredState::PodLabels() const {
  return {spec.pod_labels().begin(), spec.pod_labels().end()};
}

kube::Labels DesiredState::PodLabels(int64_t iteration) const {
  kube::Labels labels = PodLabels();
  labels[kVersionLabel] = VersionName(iteration);
  return labels;
}

std::vector<Route> DesiredState::routes() const {
  std::vector<Route> all;
  if (spec.has_gateway()) all.push_back(spec.gateway());
  if (spec.mesh()) {
    all.emplace_back().set_gateway(kMeshGateway);
    all.back().set_virtual_service(id());
  }
  return all;
}

std::vector<const Version*> DesiredState::versions() const {
  if (spec.has_canary()) return {&stable(), &canary()};
  return {&stable()};
}

bool IsDeploymentNameOf(absl::string_view id, absl::string_view name) {
  if (name == id) return true;
  return absl::ConsumePrefix(&name, id) && absl::ConsumePrefix(&name, "-v") && !name.empty() &&
         std::ranges::all_of(name, absl::ascii_isdigit);
}

}  // namespace serin::admin::workloads
