#include "admin-service/config/releases/release_store.h"
#include "admin-service/operations/records/pruning.h"
#include "common/base/macros.h"
#include "common/changelog/release_reader.h"

namespace serin::admin {
namespace {

// The unneeded releases `r` from before $1. A branch still needs the parent's releases that its
// values were made over.
constexpr absl::string_view kOldReleases = R"sql(
  FROM releases r JOIN namespaces n ON n.id = r.namespace_id JOIN clusters c ON c.id = n.cluster_id
  WHERE r.create_time < $1 AND r.number <= n.current_release - 10
    AND NOT EXISTS (SELECT FROM releases recent WHERE recent.namespace_id = n.id
                      AND recent.number > n.current_release - 10 AND recent.undo_to = r.number)
    AND (n.id, r.number) NOT IN (
      SELECT DISTINCT b.parent_id, v.base_release FROM branches b, LATERAL (
        SELECT value_id FROM draft_items WHERE namespace_id = b.id
        UNION SELECT unnest(value_ids) FROM releases WHERE namespace_id = b.id) used
      JOIN config_values v ON v.id = used.value_id WHERE b.state = 'active')
    AND c.app_id NOT IN (SELECT app_id FROM rollouts WHERE NOT ended
                         UNION SELECT app_id FROM change_requests WHERE due_time IS NOT NULL))sql";

}  // namespace

absl::StatusOr<db::Rows> FindOldReleases(db::Transaction& tx, absl::Time before, size_t most) {
  return tx.Query(absl::StrCat("SELECT r.uid AS id, count(*) OVER () AS total", kOldReleases,
                               " ORDER BY r.create_time, r.number LIMIT $2"),
                  {before, most});
}

absl::StatusOr<v1::Release> ExportRelease(db::Transaction& tx, const std::string& uid) {
  constexpr absl::string_view kSql = R"sql(
    SELECT n.id, a.name AS app, e.name AS env, c.name AS cluster, d.name AS ns, b.name AS branch, r.number
    FROM releases r
    JOIN namespaces n ON n.id = r.namespace_id
    JOIN clusters c ON c.id = n.cluster_id
    JOIN apps a ON a.id = c.app_id
    JOIN environments e ON e.id = c.environment_id
    JOIN namespace_definitions d ON d.id = n.definition_id
    LEFT JOIN branches b ON b.id = n.id
    WHERE r.uid = $1)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {uid}));
  const db::Row& row = rows.at(0);
  const Namespace ns{.id = row.Int("id"),
                     .name = {Id(row.Text("app")), Id(row.Text("env")), Id(row.Text("cluster")),
                              Id(row.Text("ns")), Id(row.Text("branch"))}};
  ASSIGN_OR_RETURN(ReleaseRecord record, FindRelease(tx, ns, row.Int("number")));
  ASSIGN_OR_RETURN(const Content content, changelog::ReadContent(tx, uid));
  AddEntries(ns.format(), content, record.release);
  return std::move(record.release);
}

absl::StatusOr<int64_t> DeleteOldReleases(db::Transaction& tx, absl::Time before,
                                          const std::vector<std::string>& uids) {
  // Without the lock, a rollback that has read a release could restore values that are about to go.
  constexpr absl::string_view kLock = R"sql(
    SELECT FROM namespaces WHERE id IN (
      SELECT coalesce(n.parent_id, n.id) FROM releases r JOIN namespaces n ON n.id = r.namespace_id
      WHERE r.uid = ANY($1::uuid[]))
    ORDER BY id FOR NO KEY UPDATE)sql";
  constexpr absl::string_view kDropLayouts = R"sql(
    DELETE FROM layouts l WHERE namespace_id = ANY($1) AND NOT EXISTS (
      SELECT FROM releases WHERE namespace_id = l.namespace_id AND layout_sha256 = l.sha256))sql";
  RETURN_IF_ERROR(tx.Execute(kLock, {uids}));
  ASSIGN_OR_RETURN(
      const db::Rows deleted,
      tx.Query(absl::StrCat("DELETE FROM releases WHERE uid IN (SELECT r.uid", kOldReleases,
                            " AND r.uid = ANY($2::uuid[])) RETURNING namespace_id"),
               {before, uids}));
  std::vector<int64_t> namespaces;
  for (const db::Row& row : deleted) namespaces.push_back(row.Int("namespace_id"));
  RETURN_IF_ERROR(tx.Execute(kDropLayouts, {namespaces}));
  return std::ssize(deleted);
}

}  // namespace serin::admin
