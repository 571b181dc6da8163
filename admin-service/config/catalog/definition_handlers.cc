#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/handlers.h"

namespace serin::admin {
namespace {

absl::StatusOr<DefinitionRecord> DefinitionNamed(Read& read, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kNamespaceDefinition}));
  return FindDefinition(read.tx(), name);
}

absl::StatusOr<v1::NamespaceDefinition> CreateNamespaceDefinition(
    Write& write, const v1::CreateNamespaceDefinitionRequest& request) {
  ASSIGN_OR_RETURN(auto name, ResourceName::Parse(request.parent(), {NameKind::kApp}));
  ASSIGN_OR_RETURN(name.ns, Id::Parse(IdKind::kNamespace, request.namespace_id()));
  RETURN_IF_ERROR(CheckFormatIsKnown(name.ns));
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const auto definition, catalog.AddDefinition(name, request.definition()));
  return definition.resource;
}

absl::StatusOr<v1::NamespaceDefinition> GetNamespaceDefinition(
    Read& read, const v1::GetNamespaceDefinitionRequest& request) {
  ASSIGN_OR_RETURN(const auto definition, DefinitionNamed(read, request.name()));
  return definition.resource;
}

absl::StatusOr<v1::ListNamespaceDefinitionsResponse> ListNamespaceDefinitions(
    Read& read, const v1::ListNamespaceDefinitionsRequest& request) {
  ASSIGN_OR_RETURN(const auto app, ResourceName::Parse(request.parent(), {NameKind::kApp}));
  RETURN_IF_ERROR(CheckParentExists(read.tx(), app));
  return ListDefinitionPage(read, app, request);
}

absl::StatusOr<google::protobuf::Empty> DeleteNamespaceDefinition(
    Write& write, const v1::DeleteNamespaceDefinitionRequest& request, const RemovalGuard& guard) {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const auto definition, DefinitionNamed(write, request.name()));
  RETURN_IF_ERROR(catalog.Remove(definition, {request.force(), guard}));
  return google::protobuf::Empty();
}

}  // namespace

void AddDefinitionHandlers(Router& router, const RemovalGuard& guard) {
  router.AddAll(CreateNamespaceDefinition, GetNamespaceDefinition, ListNamespaceDefinitions,
                ListPublicDefinitionPage);
  router.Add(DeleteNamespaceDefinition, guard);
}

}  // namespace serin::admin
