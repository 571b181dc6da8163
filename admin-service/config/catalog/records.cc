#include "admin-service/config/catalog/records.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kFromClusters = R"sql(
  c.*, a.name AS app, e.name AS env
  FROM clusters c JOIN apps a ON a.id = c.app_id JOIN environments e ON e.id = c.environment_id
)sql";

constexpr absl::string_view kSelectDefinitions = R"sql(
  SELECT d.*, d.name_key AS cursor, a.name AS app
  FROM namespace_definitions d JOIN apps a ON a.id = d.app_id
)sql";

template <typename Resource>
Record<Resource> RecordIn(const db::Row& row, ResourceName name) {
  Record<Resource> record{row.Int("id"), std::move(name)};
  record.resource.set_name(record.name.str());
  record.resource.set_description(row.Text("description"));
  *record.resource.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return record;
}

EnvironmentRecord EnvironmentIn(const db::Row& row) {
  auto record = RecordIn<v1::Environment>(row, {.env = Id(row.Text("name"))});
  record.resource.set_config_address(row.Text("config_address"));
  record.resource.set_require_access_key(row.Bool("require_access_key"));
  record.resource.set_required_approvals(static_cast<int>(row.Int("required_approvals")));
  record.resource.set_strategy(row.Text("strategy_key"));
  record.resource.set_metrics(row.Text("metrics_key"));
  record.resource.mutable_undo_window()->set_seconds(row.Int("undo_window_seconds"));
  record.resource.set_etag(row.Text("etag"));
  return record;
}

AppRecord AppIn(const db::Row& row) {
  auto record = RecordIn<v1::App>(row, {.app = Id(row.Text("name"))});
  record.resource.set_display_name(row.Text("display_name"));
  record.resource.set_organization_id(row.Text("organization_id"));
  record.resource.set_organization_name(row.Text("organization_name"));
  record.resource.set_contact_name(row.Text("contact_name"));
  record.resource.set_contact_email(row.Text("contact_email"));
  record.resource.set_guard_open_api(row.Bool("guard_open_api"));
  record.resource.set_creator(UserNamed(row.Text("creator")));
  record.resource.set_updater(UserNamed(row.Text("updater")));
  *record.resource.mutable_update_time() = ToTimestamp(row.Time("update_time"));
  record.resource.set_etag(row.Text("etag"));
  return record;
}

ClusterRecord ClusterIn(const db::Row& row) {
  auto record = RecordIn<v1::Cluster>(
      row,
      {.app = Id(row.Text("app")), .env = Id(row.Text("env")), .cluster = Id(row.Text("name"))});
  record.resource.set_creator(UserNamed(row.Text("creator")));
  return record;
}

DefinitionRecord DefinitionIn(const db::Row& row) {
  auto record = RecordIn<v1::NamespaceDefinition>(
      row, {.app = Id(row.Text("app")), .ns = Id(row.Text("name"))});
  record.resource.set_creator(UserNamed(row.Text("creator")));
  record.resource.set_is_public(row.Bool("is_public"));
  record.resource.set_format(ToProto(FormatOf(record.name.ns.str())));
  return record;
}

// A page with those of the resources that the caller may browse.
template <typename Page, typename Resource>
absl::StatusOr<Page> ListBrowsable(
    Read& read, const rpc::Message& request, absl::string_view sql, std::vector<db::Param> params,
    google::protobuf::RepeatedPtrField<Resource>* (Page::*resources)(),
    Record<Resource> (*record_in)(const db::Row&)) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  Page page;
  const auto add = [&](const db::Row& row) {
    Record<Resource> record = record_in(row);
    if (!rights.Allows(v1::PERMISSION_BROWSE, Scope::Of(record.name))) return false;
    *(page.*resources)()->Add() = std::move(record.resource);
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(read.tx(), request, sql, std::move(params), add));
  return page;
}

}  // namespace

absl::StatusOr<EnvironmentRecord> FindEnvironment(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, {.env = name.env}, "SELECT * FROM environments WHERE name_key = $1",
                           {name.env.key()}));
  return EnvironmentIn(row);
}

absl::StatusOr<AppRecord> FindApp(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(
      const db::Row row,
      FindRow(tx, {.app = name.app}, "SELECT * FROM apps WHERE name_key = $1", {name.app.key()}));
  return AppIn(row);
}

absl::StatusOr<ClusterRecord> FindCluster(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(const AppRecord app, FindApp(tx, name));
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, name));
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, {.app = name.app, .env = name.env, .cluster = name.cluster},
                           absl::StrCat("SELECT ", kFromClusters,
                                        "WHERE a.id = $1 AND e.id = $2 AND c.name_key = $3"),
                           {app.id, env.id, name.cluster.key()}));
  return ClusterIn(row);
}

absl::StatusOr<DefinitionRecord> FindDefinition(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(const AppRecord app, FindApp(tx, name));
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, {.app = name.app, .ns = name.ns},
                           absl::StrCat(kSelectDefinitions, "WHERE a.id = $1 AND d.name_key = $2"),
                           {app.id, name.ns.key()}));
  return DefinitionIn(row);
}

absl::StatusOr<DefinitionRecord> FindPublicDefinition(db::Transaction& tx, const Id& ns) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query(absl::StrCat(kSelectDefinitions, "WHERE d.is_public AND d.name_key = $1"),
               {ns.key()}));
  if (rows.empty()) return Error(reasons::kNotFound, "public namespace ", ns.str(), " not found");
  return DefinitionIn(rows.front());
}

absl::Status CheckParentExists(db::Transaction& tx, const ResourceName& parent) {
  if (!parent.cluster.empty()) return FindCluster(tx, parent).status();
  RETURN_IF_ERROR(FindApp(tx, parent).status());
  return parent.env.empty() ? absl::OkStatus() : FindEnvironment(tx, parent).status();
}

absl::StatusOr<v1::ListEnvironmentsResponse> ListEnvironmentPage(
    Read& read, const v1::ListEnvironmentsRequest& request) {
  constexpr absl::string_view kSql =
      "SELECT *, name_key AS cursor FROM environments WHERE name_key > $1 ORDER BY cursor LIMIT $2";
  return ListBrowsable(read, request, kSql, {}, &v1::ListEnvironmentsResponse::mutable_environments,
                       EnvironmentIn);
}

absl::StatusOr<v1::ListAppsResponse> ListAppPage(Read& read, const v1::ListAppsRequest& request) {
  constexpr absl::string_view kSql =
      "SELECT *, name_key AS cursor FROM apps WHERE name_key > $1 ORDER BY cursor LIMIT $2";
  return ListBrowsable(read, request, kSql, {}, &v1::ListAppsResponse::mutable_apps, AppIn);
}

absl::StatusOr<v1::ListClustersResponse> ListClusterPage(Read& read, const ResourceName& parent,
                                                         const v1::ListClustersRequest& request) {
  const std::string sql = absl::StrCat(
      "SELECT * FROM (SELECT e.name_key || ' ' || c.name_key AS cursor, ", kFromClusters,
      "WHERE a.name_key = $3 AND $4 IN ('', e.name_key)) listed "
      "WHERE cursor > $1 ORDER BY cursor LIMIT $2");
  return ListBrowsable(read, request, sql, {parent.app.key(), parent.env.key()},
                       &v1::ListClustersResponse::mutable_clusters, ClusterIn);
}

absl::StatusOr<v1::ListNamespaceDefinitionsResponse> ListDefinitionPage(
    Read& read, const ResourceName& app, const v1::ListNamespaceDefinitionsRequest& request) {
  const std::string sql = absl::StrCat(
      kSelectDefinitions, "WHERE a.name_key = $3 AND d.name_key > $1 ORDER BY cursor LIMIT $2");
  return ListBrowsable(read, request, sql, {app.app.key()},
                       &v1::ListNamespaceDefinitionsResponse::mutable_definitions, DefinitionIn);
}

absl::StatusOr<v1::ListNamespaceDefinitionsResponse> ListPublicDefinitionPage(
    Read& read, const v1::ListPublicNamespacesRequest& request) {
  const std::string sql = absl::StrCat(
      kSelectDefinitions, "WHERE d.is_public AND d.name_key > $1 ORDER BY cursor LIMIT $2");
  return ListEveryRow(read.tx(), request, sql, {},
                      &v1::ListNamespaceDefinitionsResponse::mutable_definitions,
                      [](const db::Row& row) { return DefinitionIn(row).resource; });
}

v1::Format ToProto(Format format) {
  switch (format) {
    case Format::kYaml:
      return v1::FORMAT_YAML;
    case Format::kJson:
      return v1::FORMAT_JSON;
    case Format::kXml:
      return v1::FORMAT_XML;
    case Format::kText:
      return v1::FORMAT_TEXT;
    case Format::kProperties:
      break;
  }
  return v1::FORMAT_PROPERTIES;
}

}  // namespace serin::admin
