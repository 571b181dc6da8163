#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "common/model/format.h"
#include "serin/v1/catalog.pb.h"

// Reads environments, apps, clusters and namespace definitions. A Find that misses is NOT_FOUND,
// naming the first missing part of the name.
namespace serin::admin {

template <typename Resource>
struct Record {
  int64_t id = 0;
  // As it was spelled at creation.
  ResourceName name;
  Resource resource;
};

using EnvironmentRecord = Record<v1::Environment>;
using AppRecord = Record<v1::App>;
using ClusterRecord = Record<v1::Cluster>;
using DefinitionRecord = Record<v1::NamespaceDefinition>;

// A Find uses only the parts of `name` that it needs, so a longer name finds its ancestor.
absl::StatusOr<EnvironmentRecord> FindEnvironment(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<AppRecord> FindApp(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<ClusterRecord> FindCluster(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<DefinitionRecord> FindDefinition(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<DefinitionRecord> FindPublicDefinition(db::Transaction& tx, const Id& ns);

// NOT_FOUND unless the app, app's environment or cluster exists. A List calls this first, since an
// empty list would hide a typing mistake.
absl::Status CheckParentExists(db::Transaction& tx, const ResourceName& parent);

// Lists leave out what the caller may not browse.
absl::StatusOr<v1::ListEnvironmentsResponse> ListEnvironmentPage(
    Read& read, const v1::ListEnvironmentsRequest& request);
absl::StatusOr<v1::ListAppsResponse> ListAppPage(Read& read, const v1::ListAppsRequest& request);
absl::StatusOr<v1::ListClustersResponse> ListClusterPage(Read& read, const ResourceName& parent,
                                                         const v1::ListClustersRequest& request);
absl::StatusOr<v1::ListNamespaceDefinitionsResponse> ListDefinitionPage(
    Read& read, const ResourceName& app, const v1::ListNamespaceDefinitionsRequest& request);
// Lists every public namespace, since anyone may see that one exists.
absl::StatusOr<v1::ListNamespaceDefinitionsResponse> ListPublicDefinitionPage(
    Read& read, const v1::ListPublicNamespacesRequest& request);

v1::Format ToProto(Format format);

}  // namespace serin::admin
