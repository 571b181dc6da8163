#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/drafts/writers.h"
#include "admin-service/config/search/handlers.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/paging.h"
#include "common/base/quote.h"
#include "common/changelog/release_reader.h"
#include "common/model/files/paths.h"
#include "common/model/limits.h"
#include "serin/v1/search.pb.h"

namespace serin::admin {
namespace {

// What a key was in one release.
struct PastValue {
  Content row;
  // Unset if the release did not have the key.
  std::optional<Entry> shown;
};

bool IsPath(const Namespace& ns, const std::string& key) {
  return HasPaths(ns.format()) && key != kContentKey;
}

absl::StatusOr<PastValue> LoadPastValue(db::Transaction& tx, const Namespace& ns,
                                        const std::string& key, const db::Row& row,
                                        const char* column) {
  PastValue past;
  if (row.IsNull(column)) return past;
  ASSIGN_OR_RETURN(past.row, changelog::ReadValues(tx, {row.Int(column)}));
  const Entry& stored = past.row.front();
  // Any version of a file that is secret as a whole may have changed the key.
  if (!IsPath(ns, key) || !stored.value || stored.is_wholly_secret()) {
    past.shown = stored;
    if (stored.value) past.shown->value = Masked(ns.format(), stored);
    return past;
  }
  absl::StatusOr<FileKeys> keys = FileKeys::Of(ns.format(), &stored);
  if (keys.ok()) past.shown = StampedValueAt(*keys, stored, key);
  return past;
}

// Returns false if only the row differs, as when the value was changed and changed back.
absl::StatusOr<bool> AddKeyChange(db::Transaction& tx, const Namespace& ns, const std::string& key,
                                  const db::Row& row, v1::ListKeyChangesResponse& page,
                                  size_t& bytes_read) {
  ASSIGN_OR_RETURN(const PastValue now, LoadPastValue(tx, ns, key, row, "value_id"));
  ASSIGN_OR_RETURN(const PastValue earlier, LoadPastValue(tx, ns, key, row, "earlier_id"));
  bytes_read += CountedBytes(RefsTo(now.row), ns.format());
  if (SameValue(now.shown ? &*now.shown : nullptr, earlier.shown ? &*earlier.shown : nullptr))
    return false;
  v1::ListKeyChangesResponse::Change& change = *page.add_changes();
  change.set_release(ns.name.WithRelease(row.Int("cursor")).str());
  std::string editor;
  if (now.shown) {
    change.set_deleted(!now.shown->value);
    if (now.shown->value) change.set_value(Shorten(*now.shown->value, kExcerptBytes));
    ASSIGN_OR_RETURN(const Writers writers, WritersOf(tx, ns, RefsTo(now.row), {key}));
    if (!writers.empty()) editor = writers.begin()->second;
  }
  change.set_editor(UserNamed(editor));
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
      SELECT r.number, v.id FROM releases r, unnest(r.value_ids) AS e (id)
      JOIN config_values v USING (id)
      WHERE r.namespace_id = $3 AND v.definition_id = $4 AND v.environment_id = $5
        AND (v.key = $6 OR $7 AND v.key IN ('content', split_part($6, '[', 1)))
    ), steps AS (
      SELECT number AS cursor, r.author, r.message, r.create_time, held.id AS value_id, lag(held.id) OVER (ORDER BY number) AS earlier_id,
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
  const std::string key = HasPaths(ns.format()) ? WithoutQuotedSteps(request.key()) : request.key();
  v1::ListKeyChangesResponse page;
  size_t bytes_read = 0;
  const auto add = [&](const db::Row& row) {
    return AddKeyChange(tx, ns, key, row, page, bytes_read);
  };
  // Each version of a file is parsed.
  const auto is_enough = [&bytes_read] { return bytes_read > 4 * limits::kNamespaceBytes; };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(tx, request, kSql,
                            {ns.id, ns.definition_id, ns.environment_id, key, IsPath(ns, key)}, add,
                            kRowsAtOnce, is_enough));
  return page;
}

}  // namespace

void AddKeyHistoryHandler(Router& router) { router.Add(ListKeyChanges); }

}  // namespace serin::admin
