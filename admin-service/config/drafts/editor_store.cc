#include "admin-service/config/drafts/editor_store.h"

#include "admin-service/core/lookup.h"
#include "common/base/to_vector.h"

namespace serin::admin {

absl::Status NoteEditor(Write& write, const Namespace& ns, const std::vector<Change>& changes) {
  if (changes.empty()) return absl::OkStatus();
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO key_editors SELECT $1, key, editor
    FROM unnest($2::text[]) AS key, (SELECT $3::text UNION SELECT $4::text) AS e (editor)
    ON CONFLICT DO NOTHING)sql";
  return write.tx().Execute(
      kSql, {ns.id, ToVector(changes, &Change::key), write.actor().user, write.actor().credited()});
}

absl::Status ForgetEditors(Write& write, const Namespace& ns,
                           const std::vector<Change>& unpublished) {
  if (ns.parent != nullptr) return absl::OkStatus();
  return write.tx().Execute(
      "DELETE FROM key_editors WHERE namespace_id = $1 AND key NOT IN (SELECT unnest($2::text[]))",
      {ns.id, ToVector(unpublished, &Change::key)});
}

absl::StatusOr<std::vector<std::string>> EditorsOf(db::Transaction& tx, const Namespace& ns,
                                                   const std::vector<Change>& changes) {
  constexpr absl::string_view kSql = R"sql(
    SELECT DISTINCT editor FROM key_editors
    WHERE namespace_id = $1 AND key IN (SELECT unnest($2::text[])))sql";
  return QueryColumn(tx, "editor", kSql, {ns.id, ToVector(changes, &Change::key)});
}

absl::StatusOr<std::vector<std::string>> WritersOf(db::Transaction& tx,
                                                   const std::vector<int64_t>& value_ids) {
  constexpr absl::string_view kSql =
      "SELECT DISTINCT author FROM config_values WHERE id = ANY($1) AND author <> ''";
  return QueryColumn(tx, "author", kSql, {value_ids});
}

}  // namespace serin::admin
