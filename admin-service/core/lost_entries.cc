#include "admin-service/core/lost_entries.h"

#include "absl/time/clock.h"

#include "admin-service/core/lookup.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/resource_name.h"
#include "common/secrets/key_file.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kLostAmongKeys = R"sql(
  FROM restore_differences WHERE environment_id = $1
    AND (entry_group, key) IN (SELECT * FROM unnest($2::text[], $3::text[])))sql";

std::string SubjectOf(const db::Row& row) {
  return ResourceName::Parse(row.Text("name")).value_or(ResourceName()).target();
}

absl::StatusOr<internal::v1::Snapshot> LostContentIn(const db::Row& row, const std::string& key) {
  ASSIGN_OR_RETURN(const std::string bytes, secrets::Unseal(row, "content", key));
  internal::v1::Snapshot content;
  if (content.ParseFromString(bytes) && content.entries_size() == 1) return content;
  return absl::DataLossError("what the config replicas have handed over is damaged");
}

}  // namespace

absl::Status CheckNothingIsLost(db::Transaction& tx, const LogKeys& keys) {
  const std::string sql = absl::StrCat(
      "SELECT EXISTS (SELECT FROM unchecked_environments WHERE environment_id = $1) AS unchecked,"
      " (SELECT name",
      kLostAmongKeys, " LIMIT 1) AS name");
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(sql, {keys.environment_id, keys.groups, keys.keys}));
  if (rows.at(0).Bool("unchecked"))
    return tx.RestartAfter([] { absl::SleepFor(absl::Milliseconds(25)); });
  if (rows.at(0).IsNull("name")) return absl::OkStatus();
  return Error(reasons::kRestorePending,
               "the database has been restored, and config replicas serve a later state of ",
               SubjectOf(rows.at(0)),
               "; an administrator has to keep that or accept the database's first");
}

absl::Status ForgetLost(db::Transaction& tx, const LogKeys& keys) {
  return tx.Execute(absl::StrCat("DELETE", kLostAmongKeys),
                    {keys.environment_id, keys.groups, keys.keys});
}

absl::StatusOr<std::optional<internal::v1::Snapshot>> FindLost(db::Transaction& tx,
                                                               int64_t environment_id,
                                                               const std::string& group,
                                                               const std::string& key) {
  constexpr absl::string_view kSql = R"sql(
    SELECT name, has_content, content, seal_key FROM restore_differences
    WHERE environment_id = $1 AND entry_group = $2 AND key = $3)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id, group, key}));
  if (rows.empty()) return std::nullopt;
  if (!rows.front().Bool("has_content")) {
    return Error(
        reasons::kRestorePending,
        "the database has been restored, and no config replica has handed over what it serves for ",
        SubjectOf(rows.front()), " yet");
  }
  return LostContentIn(rows.front(), key);
}

absl::StatusOr<std::vector<internal::v1::Snapshot>> FindLostAmong(db::Transaction& tx,
                                                                  const LogKeys& keys) {
  const std::string sql =
      absl::StrCat("SELECT key, content, seal_key", kLostAmongKeys, " AND has_content");
  return QueryEach<internal::v1::Snapshot>(
      tx, sql, {keys.environment_id, keys.groups, keys.keys},
      [](const db::Row& row) { return LostContentIn(row, row.Text("key")); });
}

}  // namespace serin::admin
