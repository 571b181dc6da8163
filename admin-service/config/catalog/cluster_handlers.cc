#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/handlers.h"

namespace serin::admin {
namespace {

absl::StatusOr<ClusterRecord> ClusterNamed(Read& read, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kCluster}));
  return FindCluster(read.tx(), name);
}

absl::StatusOr<v1::Cluster> CreateCluster(Write& write, const v1::CreateClusterRequest& request) {
  ASSIGN_OR_RETURN(auto name, ResourceName::Parse(request.parent(), {NameKind::kAppEnvironment}));
  ASSIGN_OR_RETURN(name.cluster, Id::Parse(IdKind::kCluster, request.cluster_id()));
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const ClusterRecord cluster, catalog.AddCluster(name, request.cluster()));
  return cluster.resource;
}

absl::StatusOr<v1::Cluster> GetCluster(Read& read, const v1::GetClusterRequest& request) {
  ASSIGN_OR_RETURN(const ClusterRecord cluster, ClusterNamed(read, request.name()));
  return cluster.resource;
}

absl::StatusOr<v1::ListClustersResponse> ListClusters(Read& read,
                                                      const v1::ListClustersRequest& request) {
  ASSIGN_OR_RETURN(
      const auto parent,
      ResourceName::Parse(request.parent(), {NameKind::kAppEnvironment, NameKind::kApp}));
  RETURN_IF_ERROR(CheckParentExists(read.tx(), parent));
  return ListClusterPage(read, parent, request);
}

absl::StatusOr<google::protobuf::Empty> DeleteCluster(Write& write,
                                                      const v1::DeleteClusterRequest& request,
                                                      const RemovalGuard& guard) {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const ClusterRecord cluster, ClusterNamed(write, request.name()));
  RETURN_IF_ERROR(catalog.Remove(cluster, {request.force(), guard}));
  return google::protobuf::Empty();
}

}  // namespace

void AddClusterHandlers(Router& router, const RemovalGuard& guard) {
  router.AddAll(CreateCluster, GetCluster, ListClusters);
  router.Add(DeleteCluster, guard);
}

}  // namespace serin::admin
