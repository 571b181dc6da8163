#include <vector>

#include "absl/functional/function_ref.h"

#include "admin-service/core/lookup.h"
#include "admin-service/operations/records/pruning.h"
#include "common/base/macros.h"
#include "serin/internal/v1/imports.pb.h"
#include "serin/internal/v1/requests.pb.h"

namespace serin::admin {
namespace {

// `sql` selects a page of `id` and `data`, after the id $1.
template <typename Message>
absl::Status ForEachStored(db::Transaction& tx, absl::string_view sql,
                           absl::FunctionRef<void(const Message&)> visit) {
  for (int64_t last = 0;;) {
    ASSIGN_OR_RETURN(const db::Rows rows,
                     tx.Query(absl::StrCat(sql, " ORDER BY 1 LIMIT 32"), {last}));
    if (rows.empty()) return absl::OkStatus();
    for (const db::Row& row : rows) {
      ASSIGN_OR_RETURN(const Message message, row.Parse<Message>("data"));
      visit(message);
    }
    last = rows.back().Int("id");
  }
}

// The ids of values inside stored Protobuf messages, which SQL cannot read.
absl::StatusOr<std::vector<int64_t>> IdsInMessages(db::Transaction& tx) {
  std::vector<int64_t> ids;
  const auto add = [&ids](const auto& more) { ids.insert(ids.end(), more.begin(), more.end()); };
  RETURN_IF_ERROR(ForEachStored<internal::v1::ImportMark>(
      tx, "SELECT namespace_id AS id, mark AS data FROM import_marks WHERE namespace_id > $1",
      [&](const internal::v1::ImportMark& mark) { add(mark.value_ids()); }));
  RETURN_IF_ERROR(ForEachStored<internal::v1::StoredChangeRequest>(
      tx, "SELECT id, request AS data FROM change_requests WHERE id > $1",
      [&](const internal::v1::StoredChangeRequest& request) {
        for (const auto& snapshot : request.snapshots()) add(snapshot.value_ids());
        for (const auto& diff : request.diffs()) {
          add(diff.old_value_ids());
          add(diff.new_value_ids());
        }
      }));
  return ids;
}

}  // namespace

absl::StatusOr<int64_t> SweepValues(db::Transaction& tx) {
  constexpr absl::string_view kSql = R"sql(
    WITH deleted AS (
      DELETE FROM config_values WHERE id IN (
        SELECT id FROM config_values WHERE id <= $2
        EXCEPT (SELECT value_id FROM draft_items
                UNION ALL SELECT unnest(value_ids || withdrawn_value_ids) FROM releases
                UNION ALL SELECT unnest(old_value_ids || new_value_ids) FROM audit_events
                UNION ALL SELECT unnest($1::bigint[]))
        LIMIT 50000)
      RETURNING true)
    SELECT count(*) FROM deleted)sql";
  // A later value may be in a message that is written meanwhile.
  ASSIGN_OR_RETURN(const int64_t newest,
                   QueryInt(tx, "max", "SELECT max(id) FROM config_values", {}));
  ASSIGN_OR_RETURN(const std::vector<int64_t> held, IdsInMessages(tx));
  return QueryInt(tx, "count", kSql, {held, newest});
}

}  // namespace serin::admin
