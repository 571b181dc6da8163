#include "common/changelog/log.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"

namespace serin::changelog {
namespace {

absl::StatusOr<std::vector<Entry>> ToEntries(const absl::StatusOr<db::Rows>& rows) {
  RETURN_IF_ERROR(rows.status());
  return ToVector(*rows, [](const db::Row& row) {
    return Entry{.group = row.Text("entry_group"),
                 .key = row.Text("key"),
                 .data = row.IsNull("data") ? std::nullopt : std::optional(row.Bytes("data")),
                 .revision = row.Int("revision"),
                 .request_id = row.Text("request_id")};
  });
}

}  // namespace

bool Head::is_unchecked_copy() const {
  return !checked_epoch.starts_with(epoch.substr(0, epoch.find(' ') + 1));
}

Stream StreamOf(absl::string_view group) {
  const bool registry =
      group == kServiceMetadata || group == kInstances || group == kInstanceMetadata;
  return registry ? Stream::kRegistry : Stream::kConfig;
}

const char* NameOf(Stream stream) { return stream == Stream::kConfig ? "config" : "registry"; }

const char* ChannelOf(Stream stream) {
  return stream == Stream::kConfig ? "serin_changes" : "serin_registry_changes";
}

absl::Status Begin(db::Transaction& tx, int64_t environment_id) {
  constexpr absl::string_view kSql = R"sql(
    WITH first AS (
      INSERT INTO epochs (environment_id, epoch, start_revision) VALUES ($1, database_epoch(), 0))
    INSERT INTO revision_counters (environment_id, stream) VALUES ($1, $2), ($1, $3))sql";
  return tx.Execute(kSql, {environment_id, NameOf(Stream::kConfig), NameOf(Stream::kRegistry)});
}

absl::StatusOr<int64_t> Append(db::Transaction& tx, int64_t environment_id,
                               const std::vector<Entry>& entries, const std::string& request_id) {
  std::vector<absl::string_view> groups;
  std::vector<absl::string_view> keys;
  std::vector<std::optional<db::Bytes>> data;
  for (const Entry& entry : entries) {
    groups.emplace_back(entry.group);
    keys.emplace_back(entry.key);
    data.push_back(entry.data ? std::optional(db::Bytes{*entry.data}) : std::nullopt);
  }
  constexpr absl::string_view kSql = R"sql(
    WITH next AS (
      UPDATE revision_counters SET revision = revision + 1
      WHERE environment_id = $1 AND stream = $6
      RETURNING environment_id, stream, revision
    ), appended AS (
      INSERT INTO change_log (environment_id, stream, revision, entry_group, key, data, request_id)
      SELECT *, $7 FROM next, unnest($2::text[], $3::text[], $4::bytea[])
      ON CONFLICT (environment_id, entry_group, key)
      DO UPDATE SET revision = excluded.revision, data = excluded.data,
        request_id = excluded.request_id
    )
    SELECT revision, pg_notify($5, environment_id::text) FROM next)sql";
  const Stream stream = StreamOf(entries.at(0).group);
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {environment_id, groups, keys, data, ChannelOf(stream),
                                   NameOf(stream), request_id}));
  if (rows.empty()) return Error(reasons::kDatabaseConflict, "the environment was just deleted");
  return rows.front().Int("revision");
}

absl::Status TrimRegistry(db::Transaction& tx, int64_t environment_id, int64_t revision) {
  constexpr absl::string_view kSql = R"sql(
    WITH trimmed AS (
      DELETE FROM change_log
      WHERE environment_id = $1 AND stream = 'registry' AND data IS NULL AND revision < $2
      RETURNING revision)
    UPDATE revision_counters SET trimmed_revision = (SELECT max(revision) FROM trimmed)
    WHERE environment_id = $1 AND stream = 'registry' AND EXISTS (SELECT FROM trimmed))sql";
  return tx.Execute(kSql, {environment_id, revision});
}

absl::StatusOr<Head> ReadHead(db::Transaction& tx, const Id& environment, Stream stream) {
  constexpr absl::string_view kSql = R"sql(
    SELECT c.environment_id, c.revision, database_epoch() AS epoch, c.trimmed_revision, c.checked_epoch
    FROM revision_counters c JOIN environments e ON e.id = c.environment_id
    WHERE e.name_key = $1 AND c.stream = $2)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment.key(), NameOf(stream)}));
  if (rows.empty()) return Error(reasons::kNotFound, "there is no environment ", environment.str());
  const db::Row& row = rows.front();
  return Head{row.Int("environment_id"), row.Int("revision"), row.Text("epoch"),
              row.Int("trimmed_revision"), row.Text("checked_epoch")};
}

absl::StatusOr<std::vector<Entry>> ReadAfter(db::Transaction& tx, int64_t environment_id,
                                             Stream stream, int64_t revision) {
  constexpr absl::string_view kSql = R"sql(
    SELECT entry_group, key, revision, data, request_id FROM change_log
    WHERE environment_id = $1 AND stream = $3 AND revision > $2 ORDER BY revision)sql";
  return ToEntries(tx.Query(kSql, {environment_id, revision, NameOf(stream)}));
}

absl::StatusOr<std::vector<Entry>> ReadKeys(db::Transaction& tx, int64_t environment_id,
                                            const char* group,
                                            const std::vector<std::string>& keys) {
  constexpr absl::string_view kSql = R"sql(
    SELECT entry_group, key, revision, data, request_id FROM change_log
    WHERE environment_id = $1 AND entry_group = $2 AND key = ANY($3))sql";
  return ToEntries(tx.Query(kSql, {environment_id, group, keys}));
}

}  // namespace serin::changelog
