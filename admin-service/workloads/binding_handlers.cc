#include <algorithm>

#include "google/protobuf/empty.pb.h"

#include "admin-service/core/paging.h"
#include "admin-service/workloads/binding_store.h"
#include "admin-service/workloads/handlers.h"
#include "admin-service/workloads/spec/dns_names.h"
#include "admin-service/workloads/workload_store.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/api/time.h"

namespace serin::admin::workloads {
namespace {

absl::StatusOr<v1::ListKubernetesClustersResponse> ListKubernetesClusters(
    Read& /*read*/, const v1::ListKubernetesClustersRequest& request,
    const kube::Clusters& clusters) {
  const PageRequest paging(request);
  ASSIGN_OR_RETURN(const int size, paging.Size());
  ASSIGN_OR_RETURN(const std::string cursor, paging.Cursor());
  ASSIGN_OR_RETURN(const kube::Clusters::Listing listing, clusters.List());
  v1::ListKubernetesClustersResponse page;
  for (auto id = std::ranges::upper_bound(listing.ids, cursor); id != listing.ids.end(); ++id) {
    if (page.clusters_size() == size) {
      page.set_next_page_token(paging.TokenFor(*std::prev(id)));
      break;
    }
    v1::KubernetesCluster& cluster = *page.add_clusters();
    cluster.set_id(*id);
    cluster.set_is_default(*id == listing.default_id);
    const absl::StatusOr<kube::Access> access = clusters.Find(*id);
    if (access.ok()) cluster.set_server(outbound::OriginOf(access->server).value_or(""));
    cluster.set_problem(std::string(access.status().message()));
  }
  return page;
}

absl::Status CheckWaitSetting(absl::string_view what, const google::protobuf::Duration& wait) {
  const absl::Duration time = rpc::FromProto(wait);
  if (time >= absl::ZeroDuration() && time <= absl::Hours(1)) return absl::OkStatus();
  return Error(reasons::kInvalidField, "the ", what, " time must be from 0 to 1h");
}

absl::Status CompleteBinding(const kube::Clusters& clusters, v1::Binding& binding) {
  RETURN_IF_ERROR(CheckDnsLabel("the Kubernetes namespace", binding.namespace_()));
  RETURN_IF_ERROR(CheckDnsName("the cluster domain", binding.cluster_domain()));
  if (binding.istio_version() != "v1" && binding.istio_version() != "v1beta1") {
    return Error(reasons::kInvalidField, "the Istio version is ", Quote(binding.istio_version()),
                 ", but must be v1 or v1beta1");
  }
  RETURN_IF_ERROR(CheckWaitSetting("propagation", binding.propagation()));
  RETURN_IF_ERROR(CheckWaitSetting("drain", binding.drain()));
  ASSIGN_OR_RETURN(const kube::Clusters::Listing listing, clusters.List());
  if (listing.ids.empty()) {
    return Error(
        reasons::kClusterRefused,
        "the admin service knows no Kubernetes cluster; its operator has to give it a kubeconfig");
  }
  if (binding.cluster().empty()) binding.set_cluster(listing.default_id);
  if (std::ranges::count(listing.ids, binding.cluster()) == 0) {
    return Error(reasons::kInvalidField, "the Kubernetes cluster must be one of ",
                 QuoteSome(listing.ids));
  }
  return clusters.Find(binding.cluster()).status();
}

absl::Status CheckHasNoWorkloads(Write& write, const ResourceName& name, absl::string_view advice) {
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, ListWorkloadIds(write.tx(), name));
  if (ids.empty()) return absl::OkStatus();
  return Error(reasons::kInUse, "the binding of ", name.target(), " has the workload ",
               QuoteSome(ids), "; ", advice);
}

absl::StatusOr<v1::Binding> SetBinding(Write& write, const v1::SetBindingRequest& request,
                                       const kube::Clusters& clusters) {
  const v1::Binding& given = request.binding();
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(given.name(), {NameKind::kAppEnvironment}));
  const absl::StatusOr<BindingRecord> before = LockBinding(write, name);
  if (!HasReason(before.status(), reasons::kNotBound)) RETURN_IF_ERROR(before.status());
  v1::Binding binding = before.ok() ? before->binding : DefaultBinding();
  // Merging would add a time's parts to the old ones.
  if (given.has_propagation()) binding.clear_propagation();
  if (given.has_drain()) binding.clear_drain();
  binding.MergeFrom(given);
  RETURN_IF_ERROR(CompleteBinding(clusters, binding));
  if (before.ok() && before->binding.namespace_() != binding.namespace_()) {
    RETURN_IF_ERROR(CheckHasNoWorkloads(write, name, "delete that first"));
  }
  if (before.ok() && before->binding.cluster() != binding.cluster() && !request.force()) {
    RETURN_IF_ERROR(CheckHasNoWorkloads(
        write, name, "delete that first, or force it if the cluster has only been renamed"));
  }
  return SaveBinding(write, name, binding);
}

absl::StatusOr<v1::ListBindingsResponse> ListBindings(Read& read,
                                                      const v1::ListBindingsRequest& request) {
  return ListBindingPage(read.tx(), request);
}

absl::StatusOr<google::protobuf::Empty> DeleteBinding(Write& write,
                                                      const v1::DeleteBindingRequest& request) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(request.name(), {NameKind::kAppEnvironment}));
  ASSIGN_OR_RETURN(const BindingRecord record, LockBinding(write, name));
  RETURN_IF_ERROR(CheckHasNoWorkloads(write, name, "delete that first"));
  write.SetAuditResource(name);
  RETURN_IF_ERROR(RemoveBinding(write, record));
  return google::protobuf::Empty();
}

}  // namespace

void AddBindingHandlers(Router& router, const kube::Clusters& clusters) {
  router.AddAll(ListBindings, DeleteBinding);
  router.Add(ListKubernetesClusters, clusters);
  router.Add(SetBinding, clusters);
}

}  // namespace serin::admin::workloads
