#include "admin-service/registry/service_store.h"

#include <utility>

#include "admin-service/core/lookup.h"
#include "common/base/error.h"
#include "common/base/to_vector.h"
#include "common/model/registry/names.h"
#include "common/model/registry/service.h"

namespace serin::admin {
namespace {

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
  StoredService stored{
      .id = row.Int("id"), .environment_id = row.Int("environment_id"), .key = row.Text("key")};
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
std::string AnnounceService(const LockedRegistry& registry, const std::string& key,
                            const ResourceName& name, v1::Service service) {
  service.set_name(name.str());
  service.clear_instance_count();
  service.clear_healthy_count();
  service.clear_create_time();
  service.clear_etag();
  service.clear_revision();
  std::string bytes = service.SerializeAsString();
  registry.announce({changelog::kServiceMetadata, key, bytes});
  return bytes;
}

absl::StatusOr<StoredService> LoadCounted(db::Transaction& tx, const StoredService& stored) {
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, stored.name, SelectServices("WHERE s.id = $1"), {stored.id}));
  return ServiceIn(row);
}

absl::StatusOr<std::string> KeyOfFilter(IdKind kind, const std::string& text) {
  if (text.empty()) return "";
  ASSIGN_OR_RETURN(const Id id, Id::Parse(kind, text));
  return id.key();
}

}  // namespace

absl::StatusOr<StoredServices> StoredServices::Load(db::Transaction& tx, int64_t environment_id,
                                                    const std::vector<ResourceName>& names) {
  // OFFSET keeps it to one look-up in the index for each name.
  constexpr absl::string_view kSql = R"sql(
    SELECT s.*, 0 AS instance_count, 0 AS healthy_count
    FROM (SELECT DISTINCT * FROM unnest($2::text[], $3::text[])) AS wanted (low, high), LATERAL (
      SELECT * FROM services WHERE environment_id = $1 AND key >= low AND key < high OFFSET 0) s)sql";
  StoredServices services;
  if (names.empty()) return services;
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {environment_id, ToVector(names, registry::ServiceKey),
                                   ToVector(names, registry::KeyAfterSpellings)}));
  for (const db::Row& row : rows) RETURN_IF_ERROR(services.Add(row).status());
  return services;
}

absl::StatusOr<const StoredService*> StoredServices::Add(const db::Row& row) {
  StoredService& stored = by_key_[row.Text("key")];
  ASSIGN_OR_RETURN(stored, ServiceIn(row));
  index_.Put(stored.key, stored.service);
  return &stored;
}

const StoredService* StoredServices::Find(const ResourceName& name, registry::Match match) const {
  const auto* entry = index_.Find(name, match);
  return entry == nullptr ? nullptr : &by_key_.at(entry->key);
}

const StoredService* StoredServices::FindOtherSpelling(const ResourceName& name) const {
  for (const auto* entry : index_.SpellingsOf(name)) {
    const StoredService& stored = by_key_.at(entry->key);
    if (!registry::IsSharedByAllApps(stored.service)) return &stored;
  }
  return nullptr;
}

absl::StatusOr<const StoredService*> StoredServices::Insert(const LockedRegistry& registry,
                                                            const ResourceName& name,
                                                            v1::Service service,
                                                            const std::string& registrant,
                                                            bool kept) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO services (environment_id, key, service, leave_time, registrant)
    VALUES ($1, $2, $3, CASE WHEN NOT $4 THEN now() END, $5)
    ON CONFLICT DO NOTHING RETURNING *, 0 AS instance_count, 0 AS healthy_count)sql";
  ResourceName own = name.Service();
  own.env = registry.environment;
  service.set_case_sensitive(true);
  const std::string key = index_.KeyForNew(own);
  const std::string bytes = AnnounceService(registry, key, own, std::move(service));
  ASSIGN_OR_RETURN(const db::Row row,
                   InsertRow(registry.tx, own, kSql,
                             {registry.environment_id, key, db::Bytes{bytes}, kept, registrant}));
  return Add(row);
}

absl::StatusOr<StoredService> FindService(db::Transaction& tx, const ResourceName& name,
                                          registry::Match match) {
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, name));
  ASSIGN_OR_RETURN(const StoredServices services, StoredServices::Load(tx, env.id, {name}));
  if (const StoredService* found = services.Find(name, match)) {
    return name.kind() == NameKind::kInstance ? *found : LoadCounted(tx, *found);
  }
  absl::Status missing = registry::ServiceNotFound(name);
  const StoredService* other = services.FindOtherSpelling(name);
  if (other == nullptr) return missing;
  return Error(reasons::kNotFound, missing.message(), "; letter case counts, and there is ",
               other->name.service.str(), " in group ", other->name.group.str());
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

absl::StatusOr<StoredService> SaveService(const LockedRegistry& registry,
                                          const StoredService& stored) {
  constexpr absl::string_view kSql =
      "UPDATE services SET service = $2, etag = new_etag(), leave_time = NULL WHERE id = $1";
  const std::string bytes = AnnounceService(registry, stored.key, stored.name, stored.service);
  RETURN_IF_ERROR(registry.tx.Execute(kSql, {stored.id, db::Bytes{bytes}}));
  return LoadCounted(registry.tx, stored);
}

absl::Status RemoveService(const LockedRegistry& registry, const StoredService& stored) {
  ASSIGN_OR_RETURN(
      const db::Rows overlays,
      registry.tx.Query("SELECT key FROM instance_overlays WHERE service_id = $1", {stored.id}));
  for (const db::Row& row : overlays) {
    registry.announce({changelog::kInstanceMetadata, row.Text("key")});
  }
  registry.announce({changelog::kServiceMetadata, stored.key});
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
