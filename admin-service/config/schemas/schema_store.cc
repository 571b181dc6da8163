#include "admin-service/config/schemas/schema_store.h"

#include "admin-service/core/conventions.h"
#include "admin-service/core/lookup.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<std::optional<v1::Schema>> FindSchema(db::Transaction& tx, int64_t definition_id) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query("SELECT * FROM namespace_schemas WHERE definition_id = $1", {definition_id}));
  if (rows.empty()) return std::nullopt;
  v1::Schema schema;
  schema.set_text(rows.front().Text("schema"));
  schema.set_author(UserNamed(rows.front().Text("author")));
  *schema.mutable_update_time() = ToTimestamp(rows.front().Time("update_time"));
  return schema;
}

absl::StatusOr<std::optional<Schema>> LockSchema(db::Transaction& tx, const Namespace& ns) {
  constexpr absl::string_view kSql =
      "SELECT schema FROM namespace_schemas WHERE definition_id = $1 FOR UPDATE";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {ns.definition_id}));
  if (rows.empty()) return std::nullopt;
  return Schema::Read(rows.front().Text("schema"));
}

absl::Status SaveSchema(Write& write, int64_t definition_id, const std::string& text) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO namespace_schemas (definition_id, schema, author) VALUES ($1, $2, $3)
    ON CONFLICT (definition_id) DO UPDATE SET schema = $2, author = $3, update_time = now())sql";
  return write.tx().Execute(kSql, {definition_id, text, write.actor().user});
}

absl::StatusOr<bool> RemoveSchema(Write& write, int64_t definition_id) {
  constexpr absl::string_view kSql =
      "DELETE FROM namespace_schemas WHERE definition_id = $1 RETURNING true";
  return ReturnsAnyRow(write.tx(), kSql, {definition_id});
}

}  // namespace serin::admin
