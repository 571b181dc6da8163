#include "common/changelog/release_reader.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/secrets/key_file.h"
#include "serin/internal/v1/snapshot.pb.h"

namespace serin::changelog {
namespace {

absl::Status Incomplete(const std::string& uid) {
  return absl::DataLossError(
      absl::StrCat("release ", uid, " is not whole in the database; is a restore under way?"));
}

absl::Status ReadBatch(db::Transaction& tx, const std::vector<std::string>& uids,
                       ReleasesByUid& releases) {
  // No ORDER BY, which would sort megabytes on disk. The LIMIT keeps the planner to the index,
  // and the inner SELECT keeps it from planning anew for each array.
  constexpr absl::string_view kSql = R"sql(
    SELECT r.uid, r.number, CASE WHEN coalesce(e.place, 1) = 1 THEN r.create_time END AS create_time,
      e.place, v.id AS value_id, v.key, v.value, v.seal_key, v.secret_paths, v.base_release
    FROM releases r
    LEFT JOIN LATERAL unnest(r.value_ids) WITH ORDINALITY AS e (id, place) ON true
    LEFT JOIN LATERAL (SELECT id, key, value, seal_key, secret_paths, base_release
                       FROM config_values WHERE id = e.id LIMIT 1) v ON true
    WHERE r.uid = ANY((SELECT $1::uuid[])::uuid[]))sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {uids}));
  for (const db::Row& row : rows) {
    StoredRelease& release = releases[row.Text("uid")];
    if (!row.IsNull("create_time")) {
      release.number = row.Int("number");
      release.create_time = row.Time("create_time");
    }
    if (row.IsNull("place")) continue;
    if (row.IsNull("value_id")) return Incomplete(row.Text("uid"));
    const auto place = static_cast<size_t>(row.Int("place"));
    if (release.content.size() < place) release.content.resize(place);
    ASSIGN_OR_RETURN(release.content[place - 1], EntryIn(row));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<serin::Entry> EntryIn(const db::Row& row) {
  serin::Entry entry{.key = row.Text("key"),
                     .id = row.Int("value_id"),
                     .base_release = row.Int("base_release"),
                     .secret = !row.IsNull("seal_key")};
  if (!row.IsNull("value")) {
    ASSIGN_OR_RETURN(entry.value, secrets::Unseal(row, "value", entry.key));
  }
  if (!row.IsNull("secret_paths")) {
    ASSIGN_OR_RETURN(const auto paths, row.Parse<internal::v1::SecretStamps>("secret_paths"));
    entry.secret_paths.insert(paths.stamps().begin(), paths.stamps().end());
  }
  return entry;
}

absl::StatusOr<ReleasesByUid> ReadReleases(db::Transaction& tx,
                                           const std::vector<std::string>& uids) {
  // Bounds the size of one result while a replica loads a whole environment.
  constexpr ptrdiff_t kBatch = 100;
  ReleasesByUid releases;
  for (auto first = uids.begin(); first != uids.end();) {
    const auto last = first + std::min(kBatch, uids.end() - first);
    RETURN_IF_ERROR(ReadBatch(tx, {first, last}, releases));
    first = last;
  }
  for (const std::string& uid : uids) {
    if (!releases.contains(uid)) return Incomplete(uid);
  }
  return releases;
}

absl::StatusOr<Content> ReadValues(db::Transaction& tx, const std::vector<int64_t>& ids) {
  constexpr absl::string_view kSql = R"sql(
    SELECT e.place, v.id AS value_id, v.key, v.value, v.seal_key, v.secret_paths, v.base_release
    FROM unnest((SELECT $1::bigint[])) WITH ORDINALITY AS e (id, place),
      LATERAL (SELECT id, key, value, seal_key, secret_paths, base_release
               FROM config_values WHERE id = e.id LIMIT 1) v)sql";
  if (ids.empty()) return Content();
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {ids}));
  if (rows.size() != ids.size()) return absl::DataLossError("a value is missing from the database");
  Content content(ids.size());
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(content.at(row.Int("place") - 1), EntryIn(row));
  }
  return content;
}

absl::StatusOr<StoredRelease> ReadRelease(db::Transaction& tx, const std::string& uid,
                                          const KnownEntries& known) {
  if (known.entries.size() < kMinKnownEntries) {
    ASSIGN_OR_RETURN(ReleasesByUid releases, ReadReleases(tx, {uid}));
    return std::move(releases[uid]);
  }
  constexpr absl::string_view kSql = R"sql(
    SELECT number, create_time, value_ids,
      $2 = '' OR EXISTS (SELECT FROM releases WHERE uid = nullif($2, '')::uuid) AS same_ids
    FROM releases WHERE uid = $1)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {uid, known.release_uid}));
  if (rows.empty()) return Incomplete(uid);
  const db::Row& row = rows.front();
  absl::flat_hash_map<int64_t, const serin::Entry*> by_id(known.entries.size());
  if (row.Bool("same_ids")) {
    for (const serin::Entry* entry : known.entries) by_id.emplace(entry->id, entry);
  }
  const std::vector<int64_t> ids = row.Ints("value_ids");
  std::vector<int64_t> unknown;
  std::ranges::copy_if(ids, std::back_inserter(unknown),
                       [&by_id](int64_t id) { return !by_id.contains(id); });
  ASSIGN_OR_RETURN(const Content rest, ReadValues(tx, unknown));
  for (const serin::Entry& entry : rest) by_id.emplace(entry.id, &entry);

  return StoredRelease{row.Int("number"), row.Time("create_time"),
                       ToVector(ids, [&by_id](int64_t id) { return *by_id.at(id); })};
}

absl::StatusOr<Content> ReadContent(db::Transaction& tx, const std::string& uid,
                                    const KnownEntries& known) {
  if (uid.empty()) return Content();
  ASSIGN_OR_RETURN(StoredRelease release, ReadRelease(tx, uid, known));
  return std::move(release.content);
}

}  // namespace serin::changelog
