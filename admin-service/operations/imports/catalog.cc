// Apps, namespaces' definitions and clusters are made if they are missing.

#include "admin-service/core/conventions.h"
#include "admin-service/operations/imports/import.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin::imports {

absl::Status ImportResource(Import& import, const v1::App& app) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(app.name(), {NameKind::kApp}));
  absl::StatusOr<AppRecord> found = FindApp(import.tx(), name);
  if (absl::IsNotFound(found.status())) {
    import.Note(ReportedChange::KIND_APP, name, "create");
    return import.catalog.AddApp(name.app, app).status();
  }
  RETURN_IF_ERROR(found.status());
  v1::App filled = app;
  filled.MergeFrom(found->resource);
  if (filled.SerializeAsString() == found->resource.SerializeAsString()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckTextFields(filled));
  import.Note(ReportedChange::KIND_APP, name, "fill in its details");
  found->resource = std::move(filled);
  return import.catalog.Save(*found).status();
}

absl::Status ImportResource(Import& import, const v1::NamespaceDefinition& definition) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(definition.name(), {NameKind::kNamespaceDefinition}));
  const auto kind_of = [](const v1::NamespaceDefinition& one) {
    return one.is_public() ? "public" : "private";
  };
  const absl::StatusOr<DefinitionRecord> found = FindDefinition(import.tx(), name);
  if (absl::IsNotFound(found.status())) {
    import.Note(ReportedChange::KIND_NAMESPACE, name,
                absl::StrCat("create, ", kind_of(definition)));
    return Prefixed(Describe(name), import.catalog.AddDefinition(name, definition).status());
  }
  RETURN_IF_ERROR(found.status());
  if (found->resource.is_public() == definition.is_public()) return absl::OkStatus();
  return Error(reasons::kAlreadyExists, Describe(name), " is ", kind_of(definition), " there, but ",
               kind_of(found->resource), " here");
}

absl::Status ImportResource(Import& import, const v1::Cluster& cluster) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(cluster.name(), {NameKind::kCluster}));
  absl::Status found = FindCluster(import.tx(), name).status();
  if (!absl::IsNotFound(found)) return found;
  import.Note(ReportedChange::KIND_CLUSTER, name, "create");
  return import.catalog.AddCluster(name, cluster).status();
}

}  // namespace serin::admin::imports
