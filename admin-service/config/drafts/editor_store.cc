#include "admin-service/config/drafts/editor_store.h"

#include <algorithm>

#include "admin-service/core/lookup.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {

absl::Status NoteEditor(Write& write, const Namespace& ns, const EntryRefs& before,
                        const EntryRefs& after) {
  const std::vector<std::string> keys = KeyDiff(ns.format(), before, after).keys();
  if (keys.empty()) return absl::OkStatus();
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO key_editors
    SELECT $1, key, editor FROM unnest($2::text[]) AS key,
                                (SELECT $3::text UNION SELECT $4::text) AS e (editor)
    ON CONFLICT DO NOTHING)sql";
  return write.tx().Execute(kSql, {ns.id, keys, write.actor().user, write.actor().credited()});
}

absl::Status ForgetEditors(Write& write, const Namespace& ns, const EntryRefs& released,
                           const EntryRefs& draft) {
  if (ns.parent != nullptr) return absl::OkStatus();
  const KeyDiff unpublished(ns.format(), released, draft);
  std::vector<std::string> keys = unpublished.keys();
  if (HasPaths(ns.format()) && !keys.empty()) {
    if (!unpublished.is_only_layout() && std::ranges::count(keys, kContentKey) > 0)
      return absl::OkStatus();
    keys.emplace_back(kContentKey);
  }
  return write.tx().Execute(
      "DELETE FROM key_editors WHERE namespace_id = $1 AND key NOT IN (SELECT unnest($2::text[]))",
      {ns.id, keys});
}

absl::StatusOr<std::vector<std::string>> EditorsOf(db::Transaction& tx, const Namespace& ns,
                                                   const std::vector<std::string>& keys) {
  constexpr absl::string_view kSql = R"sql(
    SELECT DISTINCT editor FROM key_editors
    WHERE namespace_id = $1 AND (key IN (SELECT unnest($2::text[])) OR
                                 $3 AND (key = $4 OR $4 = ANY($2))))sql";
  return QueryColumn(tx, "editor", kSql,
                     {ns.id, keys, HasPaths(ns.format()) && !keys.empty(), kContentKey});
}

}  // namespace serin::admin
