#include "admin-service/fleet/session_store.h"

#include "admin-service/fleet/leases.h"
#include "common/base/macros.h"
#include "common/model/resolution/directory.h"

namespace serin::admin {
namespace {

// Sessions, as `s`. Each is live until `live_until`, or for longer while it is `awaited`: its
// replica is lost but not forgotten, and its client has not been seen at another since.
std::string Sessions() {
  return absl::StrCat(R"sql((
    SELECT c.*, coalesce(c.depart_time, r.expire_time, c.update_time) AS live_until,
      c.poll_replicas <> '{}' AND NOT c.poll_replicas &&
        ARRAY(SELECT id FROM config_replicas WHERE expire_time > now()) AS polls_cut_off,
      CASE
        WHEN c.poll_key IS NOT NULL THEN c.poll_replicas <> '{}' AND c.poll_replicas <@
          ARRAY(SELECT id FROM config_replicas WHERE expire_time <= least(now(), c.depart_time))
        WHEN c.depart_time IS NULL AND r.expire_time <= now() THEN NOT EXISTS (
          SELECT FROM client_sessions later
          WHERE later.client_key = c.client_key AND later.environment_id = c.environment_id
            AND later.replica_id <> c.replica_id
            AND later.connect_time > greatest(c.connect_time, r.expire_time - interval ')sql",
                      leases::kReplica, R"sql('))
        ELSE false
      END AS awaited
    FROM client_sessions c LEFT JOIN config_replicas r ON r.id = c.replica_id
  ) s )sql");
}

// Whether the session `s` was first fetched while its process held a poll for other namespaces. The
// next poll will have this one too.
std::string WillPollNext() {
  return absl::StrCat(R"sql(CASE WHEN awaits_first_poll AND poll_until IS NULL THEN EXISTS (
      SELECT FROM client_sessions held
      WHERE held.process_key = s.process_key AND held.poll_key <> s.poll_key
        AND held.environment_id = s.environment_id AND held.poll_until > now()
        AND held.poll_until < s.start_time + interval '5 seconds' + interval ')sql",
                      leases::kFetch, "') ELSE false END");
}

absl::StatusOr<internal::v1::ClientSession> SessionIn(const db::Row& row) {
  return row.Parse<internal::v1::ClientSession>("session");
}

}  // namespace

absl::StatusOr<std::vector<StoredSession>> LoadSessions(db::Transaction& tx, const Namespace& ns,
                                                        absl::Time departed_since,
                                                        const std::string& after_id, int64_t most) {
  // Any app can be served a public namespace's own releases. Two texts, so each gets its own plan.
  const bool any_app = ns.is_public && !ns.is_override();
  const std::string sql = absl::StrCat(
      "SELECT *, live_until > now() AS in_touch, poll_key IS NULL OR poll_until IS NOT NULL"
      " AND (poll_until > now() OR awaited) OR ",
      WillPollNext(), " AS watching FROM ", Sessions(),
      "WHERE environment_id = $1 AND $2 = ANY(namespaces)"
      " AND (live_until > least($3, now()) OR awaited)",
      any_app ? " AND $4::text IS NOT NULL" : " AND app_key = $4",
      " AND id > $5 ORDER BY id LIMIT $6");
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(sql, {ns.environment_id, ns.name.ns.key(), departed_since,
                                  ns.name.app.key(), after_id, most}));
  std::vector<StoredSession> sessions;
  for (const db::Row& row : rows) {
    StoredSession& stored = sessions.emplace_back();
    ASSIGN_OR_RETURN(stored.session, SessionIn(row));
    const bool live = row.Bool("in_touch") || row.Bool("awaited");
    const bool streaming =
        stored.session.presence() == internal::v1::ClientSession::PRESENCE_STREAMING;
    stored.watching = live && row.Bool("watching");
    stored.replica_lost = streaming ? !row.Bool("in_touch") : row.Bool("polls_cut_off");
    stored.connect_time = row.Time("connect_time");
    stored.update_time = row.Time("update_time");
    if (!live) stored.depart_time = row.Time("live_until");
    if (!row.IsNull("poll_end_time")) stored.poll_end_time = row.Time("poll_end_time");
    if (!row.IsNull("start_time")) stored.start_time = row.Time("start_time");
  }
  return sessions;
}

absl::StatusOr<std::vector<StoredSession>> LoadServedSessions(db::Transaction& tx,
                                                              int64_t environment_id, const Id& app,
                                                              const Id& ns) {
  const std::string sql = absl::StrCat(
      "SELECT session FROM ", Sessions(), "WHERE environment_id = $1",
      app.empty() ? " AND $2::text IS NOT NULL" : " AND app_key = $2",
      " AND ($3 = '' OR $3 = ANY(namespaces)) AND (live_until > now() OR awaited) ORDER BY id");
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, {environment_id, app.key(), ns.key()}));
  std::vector<StoredSession> sessions;
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(sessions.emplace_back().session, SessionIn(row));
    if (sessions.back().was_refused()) sessions.pop_back();
  }
  return sessions;
}

absl::StatusOr<LiveClients> FindLiveClients(db::Transaction& tx,
                                            const std::vector<ResourceName>& namespaces,
                                            const Id& except_app) {
  std::vector<std::string> environments;
  std::vector<std::string> keys;
  for (const ResourceName& name : namespaces) {
    environments.push_back(name.env.key());
    keys.push_back(Directory::Key(name.app, name.cluster, name.ns));
  }
  const std::string sql =
      absl::StrCat("SELECT session, count(*) OVER () AS total FROM ", Sessions(),
                   "JOIN environments e ON e.id = s.environment_id"
                   " JOIN (SELECT env, array_agg(key) AS keys FROM unnest($1::text[], $2::text[]) "
                   "AS u (env, key)"
                   " GROUP BY env) going ON going.env = e.name_key AND s.sources && going.keys"
                   " WHERE (live_until > now() OR awaited)"
                   " AND ($3 = '' OR s.app_key IS DISTINCT FROM $3) LIMIT 5");
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, {environments, keys, except_app.key()}));
  LiveClients live;
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(const auto session, SessionIn(row));
    live.count = row.Int("total");
    live.some.push_back(session.client());
  }
  return live;
}

absl::StatusOr<int> CountLiveReplicas(db::Transaction& tx, int64_t environment_id) {
  constexpr absl::string_view kSql =
      "SELECT count(*) FROM config_replicas WHERE environment_id = $1 AND expire_time > now()";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id}));
  return static_cast<int>(rows.at(0).Int("count"));
}

absl::StatusOr<bool> AllReplicasServe(db::Transaction& tx, int64_t environment_id,
                                      int64_t revision) {
  constexpr absl::string_view kSql = R"sql(
    SELECT bool_and(revision >= $2) FROM config_replicas
    WHERE environment_id = $1 AND expire_time > now() AND revision > 0)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id, revision}));
  return rows.at(0).Bool("bool_and");
}

absl::StatusOr<std::optional<absl::Time>> OldestReplicaReport(db::Transaction& tx,
                                                              int64_t environment_id) {
  constexpr absl::string_view kSql = R"sql(
    SELECT min(expire_time) - $2::interval AS report_time FROM config_replicas
    WHERE environment_id = $1 AND expire_time > now())sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id, leases::kReplica}));
  const db::Row& row = rows.at(0);
  return row.IsNull("report_time") ? std::nullopt : std::optional(row.Time("report_time"));
}

}  // namespace serin::admin
