#include "admin-service/workloads/reconcile/reconcile_store.h"

#include "admin-service/core/lookup.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {

absl::StatusOr<std::optional<int64_t>> ClaimDueWorkload(db::Transaction& tx) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE workloads SET wake_time = now() + interval '1 second' WHERE id = (
      SELECT id FROM workloads WHERE wake_time <= now()
        AND NOT EXISTS (SELECT FROM unchecked_environments)
      ORDER BY resting, wake_time LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id, set_config('synchronous_commit', 'off', true))sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {}));
  return rows.empty() ? std::nullopt : std::optional(rows.front().Int("id"));
}

absl::StatusOr<bool> TryLockForReconcile(db::Transaction& tx, int64_t id) {
  // A replica that freezes loses the lock, but only well after its last chance to write has passed.
  constexpr absl::string_view kSql = R"sql(
    SELECT pg_try_advisory_lock(hashtext('serin workload'), $1::int) AS taken,
      set_config('idle_session_timeout', '35s', false))sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {id}));
  return rows.at(0).Bool("taken");
}

absl::Status UnlockAfterReconcile(db::Transaction& tx) {
  return tx.ExecuteScript("SELECT pg_advisory_unlock_all(); RESET idle_session_timeout");
}

absl::StatusOr<bool> IsUnchanged(db::Transaction& tx, const WorkloadRecord& record, bool lock) {
  const std::string sql =
      absl::StrCat("SELECT true FROM workloads WHERE id = $1 AND generation = $2",
                   lock ? " FOR NO KEY UPDATE" : "");
  return ReturnsAnyRow(tx, sql, {record.id, record.desired.spec.generation()});
}

absl::Status SaveStatus(db::Transaction& tx, const WorkloadRecord& record,
                        absl::Duration requeue_after) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE workloads SET sight = $2, resting = $5 AND generation = $3,
      wake_time = clock_timestamp() + (generation = $3)::int * $4 * interval '1 millisecond'
    WHERE id = $1)sql";
  const bool only_watched = record.status.settled() && !record.desired.spec.has_canary();
  return tx.Execute(kSql, {record.id, db::Bytes{record.status.SerializeAsString()},
                           record.desired.spec.generation(),
                           absl::ToInt64Milliseconds(requeue_after), only_watched});
}

}  // namespace serin::admin::workloads
