#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/search/handlers.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/paging.h"
#include "common/base/quote.h"
#include "common/changelog/release_reader.h"
#include "common/model/limits.h"
#include "serin/v1/search.pb.h"

namespace serin::admin {
namespace {

// Returns false if only the value's id differs, as when it was changed and changed back.
absl::StatusOr<bool> AddKeyChange(db::Transaction& tx, const Namespace& ns, const db::Row& row,
                                  v1::ListKeyChangesResponse& page) {
  std::vector<int64_t> ids;
  for (const char* column : {"value_id", "earlier_id"}) {
    if (!row.IsNull(column)) ids.push_back(row.Int(column));
  }
  ASSIGN_OR_RETURN(const Content values, changelog::ReadValues(tx, ids));
  if (values.size() == 2 && SameValue(&values.front(), &values.back())) return false;

  v1::ListKeyChangesResponse::Change& change = *page.add_changes();
  change.set_release(ns.name.WithRelease(row.Int("cursor")).str());
  if (!row.IsNull("value_id")) {
    change.set_deleted(!values.front().value);
    if (!change.deleted()) change.set_value(Shorten(Redacted(values.front()), kExcerptBytes));
  }
  change.set_editor(UserNamed(row.Text("editor")));
  change.set_publisher(UserNamed(row.Text("author")));
  *change.mutable_time() = ToTimestamp(row.Time("create_time"));
  change.set_or_earlier(row.Bool("or_earlier"));
  change.set_message(row.Text("message"));
  return true;
}

absl::StatusOr<v1::ListKeyChangesResponse> ListKeyChanges(
    Read& read, const v1::ListKeyChangesRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    WITH held AS (
      SELECT r.number, v.id, v.author FROM releases r, unnest(r.value_ids) AS e (id)
      JOIN config_values v USING (id)
      WHERE r.namespace_id = $3 AND v.definition_id = $4 AND v.environment_id = $5 AND v.key = $6
    ), steps AS (
      SELECT number AS cursor, r.author, r.message, r.create_time, held.id AS value_id,
        held.author AS editor, lag(held.id) OVER (ORDER BY number) AS earlier_id,
        lag(number, 1, 0::bigint) OVER (ORDER BY number) < number - 1 AS or_earlier
      FROM releases r LEFT JOIN held USING (number) WHERE r.namespace_id = $3
    )
    SELECT * FROM steps
    WHERE value_id IS DISTINCT FROM earlier_id
      AND cursor < coalesce(nullif($1, '')::bigint, 9223372036854775807)
    ORDER BY cursor DESC LIMIT $2)sql";
  db::Transaction& tx = read.tx();
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(tx, request.parent()));
  RETURN_IF_ERROR(limits::CheckKeySize(request.key()));
  v1::ListKeyChangesResponse page;
  const auto add = [&](const db::Row& row) { return AddKeyChange(tx, ns, row, page); };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(tx, request, kSql,
                            {ns.id, ns.definition_id, ns.environment_id, request.key()}, add));
  return page;
}

}  // namespace

void AddKeyHistoryHandler(Router& router) { router.Add(ListKeyChanges); }

}  // namespace serin::admin
