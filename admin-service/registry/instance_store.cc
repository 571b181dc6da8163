#include "admin-service/registry/instance_store.h"

#include <deque>
#include <optional>
#include <utility>

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "common/base/macros.h"
#include "common/model/registry/bytes.h"

namespace serin::admin {
namespace {

// Unlike other stores, this tolerates a damaged message, which must not stop the registry's owner.
void ReadInstance(const db::Row& row, InstanceRecord& record) {
  record.service_id = row.Int("service_id");
  record.instance.emplace().ParseFromString(row.Bytes("instance"));
  record.stream_ref = {row.Bytes("claim"), row.Int("attempt"), row.Text("replica_id")};
  record.registrant = row.Text("registrant");
  record.register_time = row.Time("register_time");
}

void ReadOverlay(const db::Row& row, InstanceRecord& record) {
  record.service_id = row.Int("service_id");
  record.overlay.emplace().ParseFromString(row.Bytes("overlay"));
  record.overlay_identity = row.Bytes("identity");
}

template <typename Message>
std::optional<std::string> StoredForm(const std::optional<Message>& message) {
  return message ? std::optional(registry::StableBytes(*message)) : std::nullopt;
}

// Gathers changed records as the arrays that the statements take.
class InstanceWriter {
 public:
  explicit InstanceWriter(const LockedRegistry& registry) : registry_(registry) {}

  // The key and the records must last until Write.
  void Add(const std::string& key, const InstanceRecord& before, const InstanceRecord& after) {
    const std::optional<std::string>& instance = bytes_.emplace_back(StoredForm(after.instance));
    const bool instance_differs = instance != StoredForm(before.instance);
    if (instance_differs) registry_.announce({changelog::kInstances, key, instance});
    if (instance && (instance_differs || after.stream_ref != before.stream_ref ||
                     after.registrant != before.registrant)) {
      instances_.Add(key, after, *instance);
    } else if (instance_differs) {
      removed_instances_.emplace_back(key);
    }

    const std::optional<std::string>& overlay = bytes_.emplace_back(StoredForm(after.overlay));
    const bool overlay_differs = overlay != StoredForm(before.overlay);
    if (overlay_differs) registry_.announce({changelog::kInstanceMetadata, key, overlay});
    if (overlay && (overlay_differs || instance.has_value() != before.instance.has_value())) {
      overlays_.Add(key, after, *overlay);
    } else if (overlay_differs) {
      removed_overlays_.emplace_back(key);
    }
  }

  absl::Status Write() const {
    constexpr absl::string_view kRemoveInstances = R"sql(
      WITH removed AS (
        DELETE FROM instances WHERE environment_id = $1 AND key = ANY($2) RETURNING service_id)
      UPDATE services SET leave_time = now()
      WHERE id IN (SELECT service_id FROM removed) AND leave_time IS NOT NULL)sql";
    constexpr absl::string_view kRemoveOverlays =
        "DELETE FROM instance_overlays WHERE environment_id = $1 AND key = ANY($2)";
    RETURN_IF_ERROR(instances_.Write(registry_));
    RETURN_IF_ERROR(overlays_.Write(registry_));
    RETURN_IF_ERROR(Remove(kRemoveInstances, removed_instances_));
    return Remove(kRemoveOverlays, removed_overlays_);
  }

 private:
  struct InstanceRows {
    void Add(const std::string& key, const InstanceRecord& record, const std::string& bytes) {
      keys.emplace_back(key);
      service_ids.push_back(record.service_id);
      instances.push_back({bytes});
      healthy.push_back(static_cast<int>(record.instance && record.instance->healthy()));
      claims.push_back({record.stream_ref.claim});
      attempts.push_back(record.stream_ref.attempt);
      replica_ids.emplace_back(record.stream_ref.replica_id);
      registrants.emplace_back(record.registrant);
    }

    absl::Status Write(const LockedRegistry& registry) const {
      constexpr absl::string_view kSql = R"sql(
        INSERT INTO instances
          (environment_id, key, service_id, instance, healthy, claim, attempt, replica_id,
           registrant)
        SELECT $1, * FROM unnest($2::text[], $3::bigint[], $4::bytea[], $5::boolean[], $6::bytea[],
                                 $7::bigint[], $8::text[], $9::text[])
        ON CONFLICT (environment_id, key) DO UPDATE SET
          instance = excluded.instance, healthy = excluded.healthy, claim = excluded.claim,
          attempt = excluded.attempt, replica_id = excluded.replica_id,
          registrant = excluded.registrant)sql";
      if (keys.empty()) return absl::OkStatus();
      return registry.tx.Execute(kSql, {registry.environment_id, keys, service_ids, instances,
                                        healthy, claims, attempts, replica_ids, registrants});
    }

    std::vector<absl::string_view> keys;
    std::vector<int64_t> service_ids;
    std::vector<db::Bytes> instances;
    std::vector<int> healthy;
    std::vector<db::Bytes> claims;
    std::vector<int64_t> attempts;
    std::vector<absl::string_view> replica_ids;
    std::vector<absl::string_view> registrants;
  };

  struct OverlayRows {
    void Add(const std::string& key, const InstanceRecord& record, const std::string& bytes) {
      keys.emplace_back(key);
      service_ids.push_back(record.service_id);
      identities.push_back({record.overlay_identity});
      overlays.push_back({bytes});
      orphaned.push_back(static_cast<int>(!record.instance));
    }

    absl::Status Write(const LockedRegistry& registry) const {
      constexpr absl::string_view kSql = R"sql(
        INSERT INTO instance_overlays
          (environment_id, key, service_id, identity, overlay, orphan_time)
        SELECT $1, key, service_id, identity, overlay, CASE WHEN orphaned THEN now() END
        FROM unnest($2::text[], $3::bigint[], $4::bytea[], $5::bytea[], $6::boolean[])
          AS given (key, service_id, identity, overlay, orphaned)
        ON CONFLICT (environment_id, key) DO UPDATE SET
          identity = excluded.identity, overlay = excluded.overlay,
          orphan_time = excluded.orphan_time)sql";
      if (keys.empty()) return absl::OkStatus();
      return registry.tx.Execute(
          kSql, {registry.environment_id, keys, service_ids, identities, overlays, orphaned});
    }

    std::vector<absl::string_view> keys;
    std::vector<int64_t> service_ids;
    std::vector<db::Bytes> identities;
    std::vector<db::Bytes> overlays;
    std::vector<int> orphaned;
  };

  absl::Status Remove(absl::string_view sql, const std::vector<absl::string_view>& keys) const {
    if (keys.empty()) return absl::OkStatus();
    return registry_.tx.Execute(sql, {registry_.environment_id, keys});
  }

  const LockedRegistry& registry_;
  // What the rows' bytes point into.
  std::deque<std::optional<std::string>> bytes_;
  InstanceRows instances_;
  OverlayRows overlays_;
  std::vector<absl::string_view> removed_instances_;
  std::vector<absl::string_view> removed_overlays_;
};

}  // namespace

absl::StatusOr<InstanceRecords> LoadInstanceRecords(db::Transaction& tx, int64_t environment_id,
                                                    const std::vector<std::string>& keys) {
  constexpr absl::string_view kInstances =
      "SELECT * FROM instances WHERE environment_id = $1 AND key = ANY($2)";
  constexpr absl::string_view kOverlays =
      "SELECT * FROM instance_overlays WHERE environment_id = $1 AND key = ANY($2)";
  InstanceRecords records;
  if (keys.empty()) return records;
  for (const std::string& key : keys) records.try_emplace(key);
  ASSIGN_OR_RETURN(const db::Rows instances, tx.Query(kInstances, {environment_id, keys}));
  for (const db::Row& row : instances) ReadInstance(row, records[row.Text("key")]);
  ASSIGN_OR_RETURN(const db::Rows overlays, tx.Query(kOverlays, {environment_id, keys}));
  for (const db::Row& row : overlays) ReadOverlay(row, records[row.Text("key")]);
  return records;
}

absl::StatusOr<InstanceRecords> LoadEphemeralInstances(const LockedRegistry& registry) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   registry.tx.Query("SELECT * FROM instances WHERE environment_id = $1",
                                     {registry.environment_id}));
  InstanceRecords records;
  for (const db::Row& row : rows) {
    InstanceRecord record;
    ReadInstance(row, record);
    if (!record.is_persistent()) records.emplace(row.Text("key"), std::move(record));
  }
  return records;
}

absl::StatusOr<std::vector<std::string>> ListInstanceKeys(db::Transaction& tx, int64_t service_id) {
  return QueryColumn(tx, "key", "SELECT key FROM instances WHERE service_id = $1", {service_id});
}

absl::StatusOr<v1::ListInstancesResponse> ListInstancePage(
    db::Transaction& tx, const StoredService& service, const v1::ListInstancesRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    SELECT i.*, o.overlay, o.identity, i.key AS cursor
    FROM instances i LEFT JOIN instance_overlays o USING (environment_id, key)
    WHERE i.service_id = $3 AND i.key > $1 ORDER BY cursor LIMIT $2)sql";
  const auto instance_in = [&service](const db::Row& row) {
    InstanceRecord record;
    ReadInstance(row, record);
    if (!row.IsNull("overlay")) ReadOverlay(row, record);
    return record.Show(service.name);
  };
  return ListEveryRow(tx, request, kSql, {service.id},
                      &v1::ListInstancesResponse::mutable_instances, instance_in);
}

absl::Status SaveInstanceRecords(const LockedRegistry& registry, const InstanceRecords& before,
                                 const InstanceRecords& after) {
  InstanceWriter writer(registry);
  for (const auto& [key, record] : after) writer.Add(key, before.at(key), record);
  return writer.Write();
}

}  // namespace serin::admin
