#include "admin-service/registry/service_store.h"

#include <utility>

#include "admin-service/core/lookup.h"
#include "common/model/registry/names.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectUncountedServices =
    "SELECT *, 0 AS instance_count, 0 AS healthy_count FROM services s ";

std::string SelectServices(absl::string_view rest) {
  return absl::StrCat(R"sql(
    SELECT s.*, s.key AS cursor, counts.*
    FROM services s, LATERAL (
      SELECT count(*) AS instance_count, count(*) FILTER (WHERE healthy) AS healthy_count
      FROM instances WHERE service_id = s.id) counts
    )sql",
                      rest);
}

absl::StatusOr<StoredService> ServiceIn(const db::Row& row) {
  StoredService stored{.id = row.Int("id"), .environment_id = row.Int("environment_id")};
  v1::Service& service = stored.service;
  ASSIGN_OR_RETURN(service, row.Parse<v1::Service>("service"));
  stored.name = ResourceName::Parse(service.name()).value_or(ResourceName());
  service.set_instance_count(static_cast<int32_t>(row.Int("instance_count")));
  service.set_healthy_count(static_cast<int32_t>(row.Int("healthy_count")));
  *service.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  service.set_etag(row.Text("etag"));
  return stored;
}

// Announces the service, and returns the same bytes for its row.
std::string AnnounceService(const LockedRegistry& registry, const ResourceName& name,
                            v1::Service service) {
  service.set_name(name.str());
  service.clear_instance_count();
  service.clear_healthy_count();
  service.clear_create_time();
  service.clear_etag();
  service.clear_revision();
  std::string bytes = service.SerializeAsString();
  registry.announce({changelog::kServiceMetadata, registry::ServiceKey(name), bytes});
  return bytes;
}

absl::StatusOr<StoredService> FindServiceIn(db::Transaction& tx, int64_t environment_id,
                                            const ResourceName& name) {
  constexpr absl::string_view kWhere = "WHERE s.environment_id = $1 AND s.key = $2";
  const std::string sql = name.kind() == NameKind::kInstance
                              ? absl::StrCat(kSelectUncountedServices, kWhere)
                              : SelectServices(kWhere);
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(sql, {environment_id, registry::ServiceKey(name)}));
  if (rows.empty()) return registry::ServiceNotFound(name);
  return ServiceIn(rows.front());
}

absl::StatusOr<std::string> KeyOfFilter(IdKind kind, const std::string& text) {
  if (text.empty()) return "";
  ASSIGN_OR_RETURN(const Id id, Id::Parse(kind, text));
  return id.key();
}

}  // namespace

absl::StatusOr<StoredService> FindService(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, name));
  return FindServiceIn(tx, env.id, name);
}

absl::StatusOr<std::map<std::string, StoredService>> LoadServices(
    const LockedRegistry& registry, const std::vector<std::string>& keys) {
  std::map<std::string, StoredService> services;
  if (keys.empty()) return services;
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      registry.tx.Query(
          absl::StrCat(kSelectUncountedServices, "WHERE s.environment_id = $1 AND s.key = ANY($2)"),
          {registry.environment_id, keys}));
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(services[row.Text("key")], ServiceIn(row));
  }
  return services;
}

absl::StatusOr<std::string> ListServicePage(db::Transaction& tx, const EnvironmentRecord& env,
                                            const v1::ListServicesRequest& request,
                                            AddToPage<const StoredService&> add) {
  const std::string sql = SelectServices(R"sql(
    WHERE s.environment_id = $3 AND s.key > $1
      AND $4 IN ('', split_part(s.key, '/', 1)) AND $5 IN ('', split_part(s.key, '/', 2))
    ORDER BY cursor LIMIT $2)sql");
  ASSIGN_OR_RETURN(const std::string tenant, KeyOfFilter(IdKind::kTenant, request.tenant()));
  ASSIGN_OR_RETURN(const std::string group, KeyOfFilter(IdKind::kGroup, request.group()));
  const auto offer = [&add](const db::Row& row) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const StoredService stored, ServiceIn(row));
    return add(stored);
  };
  return ListPage(tx, request, sql, {env.id, tenant, group}, offer);
}

absl::StatusOr<std::string> DefaultAppOf(db::Transaction& tx, const ResourceName& service,
                                         const Id& otherwise) {
  constexpr absl::string_view kSql =
      "SELECT name FROM apps WHERE name_key IN ($1, $2) ORDER BY name_key = $1 DESC";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {service.service.key(), otherwise.key()}));
  return rows.empty() ? "" : rows.front().Text("name");
}

absl::StatusOr<StoredService> InsertService(const LockedRegistry& registry,
                                            const ResourceName& name, v1::Service service,
                                            const std::string& registrant, bool kept) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO services (environment_id, key, service, leave_time, registrant)
    VALUES ($1, $2, $3, CASE WHEN NOT $4 THEN now() END, $5)
    ON CONFLICT DO NOTHING RETURNING *, 0 AS instance_count, 0 AS healthy_count)sql";
  ResourceName own = name.Service();
  own.env = registry.environment;
  const std::string bytes = AnnounceService(registry, own, std::move(service));
  ASSIGN_OR_RETURN(const db::Row row, InsertRow(registry.tx, own, kSql,
                                                {registry.environment_id, registry::ServiceKey(own),
                                                 db::Bytes{bytes}, kept, registrant}));
  return ServiceIn(row);
}

absl::StatusOr<StoredService> SaveService(const LockedRegistry& registry,
                                          const StoredService& stored) {
  constexpr absl::string_view kSql =
      "UPDATE services SET service = $2, etag = new_etag(), leave_time = NULL WHERE id = $1";
  const std::string bytes = AnnounceService(registry, stored.name, stored.service);
  RETURN_IF_ERROR(registry.tx.Execute(kSql, {stored.id, db::Bytes{bytes}}));
  return FindServiceIn(registry.tx, registry.environment_id, stored.name);
}

absl::Status RemoveService(const LockedRegistry& registry, const StoredService& stored) {
  ASSIGN_OR_RETURN(
      const db::Rows overlays,
      registry.tx.Query("SELECT key FROM instance_overlays WHERE service_id = $1", {stored.id}));
  for (const db::Row& row : overlays) {
    registry.announce({changelog::kInstanceMetadata, row.Text("key")});
  }
  registry.announce({changelog::kServiceMetadata, registry::ServiceKey(stored.name)});
  return registry.tx.Execute("DELETE FROM services WHERE id = $1", {stored.id});
}

absl::Status Sweep(const LockedRegistry& registry, absl::Duration retention, int64_t old_revision) {
  constexpr absl::string_view kOverlays = R"sql(
    DELETE FROM instance_overlays
    WHERE environment_id = $1 AND orphan_time < now() - $2 * interval '1 millisecond'
    RETURNING key)sql";
  constexpr absl::string_view kServices = R"sql(
    DELETE FROM services s
    WHERE environment_id = $1 AND leave_time < now() - $2 * interval '1 millisecond'
      AND NOT EXISTS (SELECT FROM instances WHERE service_id = s.id)
      AND NOT EXISTS (SELECT FROM instance_overlays WHERE service_id = s.id)
    RETURNING key)sql";
  const auto remove = [&](absl::string_view sql, const char* group) -> absl::Status {
    ASSIGN_OR_RETURN(
        const db::Rows rows,
        registry.tx.Query(sql, {registry.environment_id, absl::ToInt64Milliseconds(retention)}));
    for (const db::Row& row : rows) registry.announce({group, row.Text("key")});
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(remove(kOverlays, changelog::kInstanceMetadata));
  RETURN_IF_ERROR(remove(kServices, changelog::kServiceMetadata));
  return changelog::TrimRegistry(registry.tx, registry.environment_id, old_revision);
}

}  // namespace serin::admin
