#include "admin-service/fleet/poll_store.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "admin-service/fleet/leases.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// The live replicas, other than $3, at which the session `s` is polling.
constexpr absl::string_view kOtherPollReplicas = R"sql(
  ARRAY(SELECT r.id FROM config_replicas r
        WHERE r.id = ANY(s.poll_replicas) AND r.id <> $3 AND r.expire_time > now()))sql";

// A poll carries no label, so it speaks for each session with its key that is still fetching, and
// for the one that fetched last. A match by the sender's address is a guess: it keeps the session
// listed, but shows it to be watching only if the poll can be nobody else's.
absl::Status RecordBegunPolls(db::Transaction& tx, int64_t environment_id,
                              const std::vector<std::string>& keys, const std::string& replica_id) {
  if (keys.empty()) return absl::OkStatus();
  const std::string sql = absl::StrCat(R"sql(
    WITH candidates AS (
      SELECT id, update_time, key, exact, depart_time > now() OR poll_replicas <> '{}' AS present,
        max(update_time) OVER same_key AS last_fetch,
        max(update_time) FILTER (WHERE exact) OVER same_key AS last_exact_fetch
      FROM client_sessions, LATERAL (VALUES (poll_key, true), (sender_key, false)) k (key, exact)
      WHERE (poll_key = ANY($2) OR sender_key = ANY($2)) AND key = ANY($2) AND environment_id = $1
      WINDOW same_key AS (PARTITION BY key)
    ), matched AS (
      SELECT DISTINCT ON (id) id, exact, count(*) OVER (PARTITION BY key) = 1 AS alone
      FROM candidates
      WHERE update_time = last_fetch OR present
        AND (update_time > now() - $5::interval OR exact AND update_time = last_exact_fetch)
      ORDER BY id, exact DESC
    )
    UPDATE client_sessions s SET
      depart_time = now() + $4::interval,
      poll_until = CASE WHEN exact OR alone THEN now() + $4::interval END,
      connect_time = CASE WHEN depart_time < now() THEN now() ELSE connect_time END,
      sender_key = CASE WHEN NOT exact THEN sender_key END,
      poll_replicas = $3::text || CASE WHEN exact AND sender_key IS NOT NULL THEN '{}' ELSE )sql",
                                       kOtherPollReplicas, R"sql( END
    FROM matched WHERE s.environment_id = $1 AND s.id = matched.id
      -- A crowd behind one address is reported often, and is not rewritten each time.
      AND (exact OR alone OR poll_until IS NOT NULL OR $3::text <> ALL(poll_replicas)
           OR depart_time < now() + $4::interval - interval '10 seconds'))sql");
  return tx.Execute(sql,
                    {environment_id, keys, replica_id, leases::kFetch, leases::kLongestRefresh});
}

absl::Status RecordEndedPolls(db::Transaction& tx, int64_t environment_id,
                              const std::vector<std::string>& keys, const std::string& replica_id) {
  if (keys.empty()) return absl::OkStatus();
  const std::string sql = absl::StrCat(R"sql(
    UPDATE client_sessions s SET (poll_replicas, poll_until, poll_end_time, depart_time) = (
      SELECT others, CASE WHEN others <> '{}' THEN poll_until END,
        CASE WHEN others = '{}' AND poll_until IS NOT NULL THEN now() ELSE poll_end_time END,
        CASE WHEN others <> '{}' THEN depart_time ELSE least(depart_time, now()) END
      FROM (SELECT )sql",
                                       kOtherPollReplicas, R"sql( AS others) polling)
    WHERE (poll_key = ANY($2) OR sender_key = ANY($2)) AND environment_id = $1
      AND $3::text = ANY(poll_replicas))sql");
  return tx.Execute(sql, {environment_id, keys, replica_id});
}

// Starts within a second of each other are one: a host's workers coming up together.
absl::Status RecordStarts(db::Transaction& tx, int64_t environment_id,
                          const std::vector<std::string>& keys) {
  if (keys.empty()) return absl::OkStatus();
  constexpr absl::string_view kSql = R"sql(
    UPDATE client_sessions SET previous_start_time = start_time, start_time = now()
    WHERE (poll_key = ANY($2) OR sender_key = ANY($2)) AND environment_id = $1
      AND poll_until > now() AND coalesce(start_time < now() - interval '1 second', true))sql";
  return tx.Execute(kSql, {environment_id, keys});
}

}  // namespace

absl::Status RecordPolls(db::Transaction& tx, int64_t environment_id,
                         const internal::v1::ReportClientsRequest& report) {
  const auto& begun = report.poll_keys();
  const auto& ended = report.ended_poll_keys();
  const std::string& replica_id = report.replica().id();
  RETURN_IF_ERROR(RecordBegunPolls(tx, environment_id, {begun.begin(), begun.end()}, replica_id));
  const auto& first = report.first_poll_keys();
  RETURN_IF_ERROR(RecordStarts(tx, environment_id, {first.begin(), first.end()}));
  return RecordEndedPolls(tx, environment_id, {ended.begin(), ended.end()}, replica_id);
}

}  // namespace serin::admin
