#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"

#include "admin-service/workloads/kubernetes/api.h"
#include "common/model/resource_name.h"
#include "serin/internal/v1/workloads.pb.h"
#include "serin/v1/kubernetes.pb.h"

namespace serin::admin::workloads {

using kube::Json;
using WorkloadSpec = internal::v1::WorkloadSpec;
using WorkloadStatus = internal::v1::WorkloadStatus;
using Version = internal::v1::WorkloadVersion;
// A mesh route is one whose gateway is kMeshGateway. It has no host or path.
using Route = v1::GatewayRoute;

inline constexpr const char* kMeshGateway = "mesh";
inline constexpr const char* kVersionLabel = "version";
// What the name of every subset of Serin's begins with.
inline constexpr const char* kSubsetPrefix = "subset-v";

inline std::string VersionName(int64_t iteration) { return absl::StrCat("v", iteration); }
inline std::string SubsetName(int64_t iteration) { return absl::StrCat(kSubsetPrefix, iteration); }

// A workload's spec with the binding that says where it runs, and the Kubernetes names that follow
// from the two.
struct DesiredState {
  const std::string& id() const { return name.workload.key(); }
  v1::Workload::State state() const { return spec.state(); }
  const Version& stable() const { return spec.stable(); }
  const Version& canary() const { return spec.canary().version(); }

  kube::NamespaceRef namespace_ref() const {
    return {binding.namespace_(), binding.istio_version()};
  }
  // The Service's full name.
  std::string host() const;
  // Whether Istio would resolve `host_name` to the workload's Service.
  bool IsService(absl::string_view host_name) const;
  std::string DeploymentName(int64_t iteration) const;
  std::string StableName() const { return DeploymentName(stable().iteration()); }
  std::string CanaryName() const { return DeploymentName(canary().iteration()); }
  kube::Labels PodLabels() const;
  kube::Labels PodLabels(int64_t iteration) const;
  std::vector<Route> routes() const;
  // The stable version, then the canary if there is one.
  std::vector<const Version*> versions() const;

  ResourceName name;
  WorkloadSpec spec;
  v1::Binding binding;
};

// Whether some iteration of the workload `id` would have a Deployment called `name`.
bool IsDeploymentNameOf(absl::string_view id, absl::string_view name);

}  // namespace serin::admin::workloads
