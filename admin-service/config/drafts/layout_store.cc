#include "admin-service/config/drafts/layout_store.h"

#include <utility>

#include "common/base/crypto.h"
#include "common/base/macros.h"

namespace serin::admin {

v1::Draft LayoutOf(const Draft& draft) {
  v1::Draft layout;
  layout.set_trailer(draft.trailer);
  for (const Item& item : draft.items) {
    v1::Item& out = *layout.add_items();
    out.set_key(item.entry.key);
    out.set_comment(item.comment);
    out.set_preamble(item.preamble);
    out.set_type(item.type);
  }
  return layout;
}

Draft LaidOut(const v1::Draft& layout, const Content& content) {
  Draft draft{.trailer = layout.trailer()};
  for (const v1::Item& item : layout.items()) {
    draft.items.push_back({{.key = item.key()}, item.comment(), item.preamble(), item.type()});
  }
  return WithEntries(std::move(draft), RefsTo(content));
}

absl::Status SaveLayout(Write& write, const Namespace& ns, const Draft& draft) {
  constexpr absl::string_view kSql = R"sql(
    WITH noted AS (
      UPDATE releases SET layout_sha256 = $3
      WHERE namespace_id = $1 AND number = $2 AND layout_sha256 IS DISTINCT FROM $3
    )
    SELECT true FROM layouts WHERE namespace_id = $1 AND sha256 = $3)sql";
  const std::string layout = LayoutOf(draft).SerializeAsString();
  const std::string digest = crypto::Sha256(layout);
  ASSIGN_OR_RETURN(const db::Rows stored,
                   write.tx().Query(kSql, {ns.id, ns.current_release, db::Bytes{digest}}));
  if (!stored.empty()) return absl::OkStatus();
  return write.tx().Execute("INSERT INTO layouts (namespace_id, sha256, data) VALUES ($1, $2, $3)",
                            {ns.id, db::Bytes{digest}, db::Bytes{layout}});
}

absl::StatusOr<Draft> LoadAsDraft(db::Transaction& tx, const Namespace& ns, int64_t number,
                                  const Content& content) {
  constexpr absl::string_view kSql = R"sql(
    SELECT data FROM layouts WHERE namespace_id = $1
      AND sha256 = (SELECT layout_sha256 FROM releases WHERE namespace_id = $1 AND number = $2))sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {ns.id, number}));
  if (rows.empty()) return LaidOut(v1::Draft(), content);
  ASSIGN_OR_RETURN(const v1::Draft layout, rows.front().Parse<v1::Draft>("data"));
  return LaidOut(layout, content);
}

}  // namespace serin::admin
