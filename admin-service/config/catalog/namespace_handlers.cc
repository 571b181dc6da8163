#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/handlers.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Namespace> GetNamespace(Read& read, const v1::GetNamespaceRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kNamespace}));
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), name));
  return ToProto(ns);
}

absl::StatusOr<v1::ListNamespacesResponse> ListNamespaces(
    Read& read, const v1::ListNamespacesRequest& request) {
  ASSIGN_OR_RETURN(
      const auto parent,
      ResourceName::Parse(request.parent(),
                          {NameKind::kCluster, NameKind::kAppEnvironment, NameKind::kApp}));
  RETURN_IF_ERROR(CheckParentExists(read.tx(), parent));
  return ListNamespacePage(read, parent, request);
}

absl::StatusOr<v1::Namespace> CreateOverride(Write& write,
                                             const v1::CreateOverrideRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kNamespace}));
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const Namespace ns, catalog.AddOverride(name));
  return ToProto(ns);
}

absl::StatusOr<google::protobuf::Empty> DeleteOverride(Write& write,
                                                       const v1::DeleteOverrideRequest& request,
                                                       const RemovalGuard& guard) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kNamespace}));
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const Namespace ns, LockNamespace(write, name));
  RETURN_IF_ERROR(catalog.RemoveOverride(ns, {request.force(), guard}));
  return google::protobuf::Empty();
}

}  // namespace

void AddNamespaceHandlers(Router& router, const RemovalGuard& guard) {
  router.AddAll(GetNamespace, ListNamespaces, CreateOverride);
  router.Add(DeleteOverride, guard);
}

}  // namespace serin::admin
