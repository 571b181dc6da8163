#include "admin-service/rollout/engine/lease_store.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/workers.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// How late a holder may be before another replica takes over.
constexpr const char* kLeaseGrace = "3 seconds";

}  // namespace

absl::StatusOr<std::vector<LeaseOffer>> ListLeaseOffers(db::Transaction& tx,
                                                        const std::string& holder) {
  constexpr absl::string_view kSql = R"sql(
    SELECT rollout_id, least(wake_time, expire_time) <= now() AS due FROM rollout_leases
    WHERE (holder = $1 OR expire_time <= now()) AND NOT EXISTS (SELECT FROM unchecked_environments)
    ORDER BY least(wake_time, expire_time))sql";
  return QueryEach<LeaseOffer>(tx, kSql, {holder}, [](const db::Row& row) {
    return LeaseOffer{row.Int("rollout_id"), row.Bool("due")};
  });
}

absl::StatusOr<std::optional<int64_t>> TakeLease(db::Transaction& tx, int64_t rollout_id,
                                                 const std::string& holder, bool new_pass) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE rollout_leases SET
      holder = $2, fence = fence + (holder <> $2)::int,
      wake_time = CASE WHEN $3 THEN 'infinity' ELSE wake_time END,
      expire_time = clock_timestamp() + $4::interval
    WHERE rollout_id = $1 AND (holder = $2 OR expire_time <= clock_timestamp())
    RETURNING fence)sql";
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {rollout_id, holder, new_pass, kLeaseGrace}));
  return rows.empty() ? std::nullopt : std::optional(rows.front().Int("fence"));
}

absl::Status WakeWithin(db::Transaction& tx, int64_t rollout_id, absl::Duration wake_after) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE rollout_leases SET (wake_time, expire_time) = (
      SELECT wake, CASE WHEN expire_time <= now() THEN expire_time ELSE wake + $3::interval END
      FROM least(wake_time, clock_timestamp() + $2 * interval '1 millisecond') AS wake)
    WHERE rollout_id = $1)sql";
  if (wake_after <= absl::ZeroDuration()) RETURN_IF_ERROR(WakeWorkers(tx, kRolloutQueue));
  return tx.Execute(kSql, {rollout_id, absl::ToInt64Milliseconds(wake_after), kLeaseGrace});
}

absl::Status ExpireLease(db::Transaction& tx, int64_t rollout_id) {
  RETURN_IF_ERROR(WakeWorkers(tx, kRolloutQueue));
  return tx.Execute("UPDATE rollout_leases SET expire_time = now() WHERE rollout_id = $1",
                    {rollout_id});
}

absl::Status ExpireLeasesOf(db::Transaction& tx, const std::string& holder) {
  RETURN_IF_ERROR(WakeWorkers(tx, kRolloutQueue));
  return tx.Execute("UPDATE rollout_leases SET expire_time = now() WHERE holder = $1", {holder});
}

}  // namespace serin::admin
