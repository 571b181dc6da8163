#include "admin-service/operations/imports/import_store.h"

#include "admin-service/core/lookup.h"
#include "common/base/macros.h"

namespace serin::admin::imports {

absl::StatusOr<internal::v1::ImportMark> LoadMark(db::Transaction& tx, const Namespace& ns) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT mark FROM import_marks WHERE namespace_id = $1", {ns.id}));
  if (rows.empty()) return internal::v1::ImportMark();
  return rows.front().Parse<internal::v1::ImportMark>("mark");
}

absl::Status SaveMark(db::Transaction& tx, const Namespace& ns,
                      const internal::v1::ImportMark& mark) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO import_marks VALUES ($1, $2)
    ON CONFLICT (namespace_id) DO UPDATE SET mark = $2 WHERE import_marks.mark <> $2)sql";
  return tx.Execute(kSql, {ns.id, db::Bytes{mark.SerializeAsString()}});
}

absl::StatusOr<std::optional<std::string>> LoadState(db::Transaction& tx, const std::string& key) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT state FROM import_states WHERE key = $1", {key}));
  return rows.empty() ? std::nullopt : std::optional(rows.front().Text("state"));
}

absl::Status SaveState(db::Transaction& tx, const std::string& key, const Scope& scope,
                       const std::string& state) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO import_states
    VALUES ($1, (SELECT id FROM apps WHERE name_key = $2),
            (SELECT id FROM environments WHERE name_key = $3), $4)
    ON CONFLICT (key) DO UPDATE SET state = $4)sql";
  return tx.Execute(kSql, {key, scope.app.key(), scope.env.key(), state});
}

absl::Status SaveProvenance(db::Transaction& tx, const Namespace& ns,
                            const Provenance& provenance) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE releases SET on_behalf_of = $4, create_time = coalesce($5, create_time),
      id = CASE WHEN $3::bigint = 0 OR EXISTS (
        SELECT FROM releases r
        JOIN namespaces n ON n.id = r.namespace_id JOIN clusters c ON c.id = n.cluster_id
        WHERE r.id = $3 AND c.environment_id = $6) THEN id ELSE $3 END
    WHERE namespace_id = $1 AND number = $2)sql";
  return tx.Execute(kSql, {ns.id, ns.current_release, provenance.id, provenance.author,
                           provenance.time, ns.environment_id});
}

absl::StatusOr<int64_t> NumberOfImported(db::Transaction& tx, const Namespace& ns, int64_t id) {
  return QueryInt(tx, "number", "SELECT number FROM releases WHERE namespace_id = $1 AND id = $2",
                  {ns.id, id});
}

absl::Status KeepOverlaysForArrival(db::Transaction& tx, int64_t environment_id,
                                    const std::vector<std::string>& keys) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE instance_overlays SET orphan_time = now() + interval '1 day'
    WHERE environment_id = $1 AND key = ANY($2) AND orphan_time IS NOT NULL)sql";
  return keys.empty() ? absl::OkStatus() : tx.Execute(kSql, {environment_id, keys});
}

}  // namespace serin::admin::imports
