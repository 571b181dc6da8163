#include "common/changelog/release_reader.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "common/secrets/key_file.h"
#include "common/status/macros.h"

namespace serin::changelog {
namespace {

using ReleasesByUid = absl::flat_hash_map<std::string, StoredRelease>;

absl::Status Incomplete(const std::string& uid) {
  return absl::DataLossError(
      absl::StrCat("release ", uid, " is not whole in the database; is a restore under way?"));
}

absl::Status ReadBatch(db::Transaction& tx, const std::vector<std::string>& uids,
                       ReleasesByUid& releases) {
  // No ORDER BY, which would sort megabytes on disk. The LIMIT keeps the planner to the index.
  constexpr absl::string_view kSql = R"sql(
    SELECT r.uid, r.number, e.place, v.id AS value_id, v.key, v.value, v.seal_key, v.base_release
    FROM releases r
    LEFT JOIN LATERAL unnest(r.value_ids) WITH ORDINALITY AS e (id, place) ON true
    LEFT JOIN LATERAL (SELECT * FROM config_values WHERE id = e.id LIMIT 1) v ON true
    WHERE r.uid = ANY($1::uuid[]))sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {uids}));
  for (const db::Row& row : rows) {
    StoredRelease& release = releases[row.Text("uid")];
    release.number = row.Int("number");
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

absl::StatusOr<Content> ReadContent(db::Transaction& tx, const std::string& uid) {
  if (uid.empty()) return Content();
  ASSIGN_OR_RETURN(ReleasesByUid releases, ReadReleases(tx, {uid}));
  return std::move(releases[uid].content);
}

}  // namespace serin::changelog
