#include "admin-service/drafts/layout_store.h"

#include <utility>

#include "common/status/macros.h"

namespace serin::admin {

v1::Draft LayoutOf(const Draft& draft) {
  v1::Draft layout;
  layout.set_trailer(draft.trailer);
  for (const Item& item : draft.items) {
    v1::Item& out = *layout.add_items();
    out.set_key(item.entry.key);
    out.set_comment(item.comment);
    out.set_preamble(item.preamble);
  }
  return layout;
}

Draft LaidOut(const v1::Draft& layout, const Content& content) {
  Draft draft{.trailer = layout.trailer()};
  for (const v1::Item& item : layout.items()) {
    draft.items.push_back({{.key = item.key()}, item.comment(), item.preamble()});
  }
  return WithEntries(std::move(draft), RefsTo(content));
}

absl::Status SaveLayout(Write& write, const Namespace& ns, const Draft& draft) {
  constexpr absl::string_view kSql = R"sql(
    WITH stored AS (
      INSERT INTO layouts (namespace_id, sha256, data) VALUES ($1, sha256($3), $3)
      ON CONFLICT DO NOTHING
    )
    UPDATE releases SET layout_sha256 = sha256($3)
    WHERE namespace_id = $1 AND number = $2 AND layout_sha256 IS DISTINCT FROM sha256($3))sql";
  return write.tx().Execute(
      kSql, {ns.id, ns.current_release, db::Bytes{LayoutOf(draft).SerializeAsString()}});
}

absl::StatusOr<Draft> LoadAsDraft(db::Transaction& tx, const Namespace& ns, int64_t number,
                                  const Content& content) {
  constexpr absl::string_view kSql = R"sql(
    SELECT data FROM layouts WHERE namespace_id = $1
      AND sha256 = (SELECT layout_sha256 FROM releases WHERE namespace_id = $1 AND number = $2))sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {ns.id, number}));
  v1::Draft layout;
  if (!rows.empty() && !layout.ParseFromString(rows.front().Bytes("data"))) {
    return absl::DataLossError(
        absl::StrCat("the comments of release ", number, " of ", ns.name.target(), " are damaged"));
  }
  return LaidOut(layout, content);
}

}  // namespace serin::admin
