#include "admin-service/clients/session_store.h"

#include "common/resolution/directory.h"
#include "common/status/macros.h"

namespace serin::admin {
namespace {

// Sessions, as `s`, with the time until which each is live.
constexpr absl::string_view kSessions = R"sql((
  SELECT c.*, coalesce(c.depart_time, r.expire_time, c.update_time) AS live_until
  FROM client_sessions c LEFT JOIN config_replicas r ON r.id = c.replica_id
) s )sql";

absl::StatusOr<internal::v1::ClientSession> SessionIn(const db::Row& row) {
  internal::v1::ClientSession session;
  if (session.ParseFromString(row.Bytes("session"))) return session;
  return absl::DataLossError("a client's record is damaged");
}

}  // namespace

absl::StatusOr<std::vector<StoredSession>> LoadSessions(db::Transaction& tx, const Namespace& ns,
                                                        bool with_departed,
                                                        const std::string& after_id, int64_t most) {
  // Any app can be served a public namespace's own releases. Two texts, so each gets its own plan.
  const bool any_app = ns.is_public && ns.defined_by == ns.name.app;
  const std::string sql = absl::StrCat(
      "SELECT *, live_until > now() AS live,"
      " poll_key IS NULL OR poll_until > now() AS watching FROM ",
      kSessions,
      "WHERE environment_id = $1 AND $2 = ANY(namespaces) AND ($3 OR live_until > now())",
      any_app ? " AND $4::text IS NOT NULL" : " AND app_key = $4",
      " AND id > $5 ORDER BY id LIMIT $6");
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(sql, {ns.environment_id, ns.name.ns.key(), with_departed,
                                  ns.name.app.key(), after_id, most}));
  std::vector<StoredSession> sessions;
  for (const db::Row& row : rows) {
    StoredSession& stored = sessions.emplace_back();
    ASSIGN_OR_RETURN(stored.session, SessionIn(row));
    stored.watching = row.Bool("live") && row.Bool("watching");
    stored.connect_time = row.Time("connect_time");
    stored.update_time = row.Time("update_time");
    if (!row.Bool("live")) stored.depart_time = row.Time("live_until");
  }
  return sessions;
}

absl::StatusOr<Readers> FindReaders(db::Transaction& tx,
                                    const std::vector<ResourceName>& namespaces) {
  std::vector<std::string> environments;
  std::vector<std::string> keys;
  for (const ResourceName& name : namespaces) {
    environments.push_back(name.env.key());
    keys.push_back(Directory::Key(name.app, name.cluster, name.ns));
  }
  const std::string sql =
      absl::StrCat("SELECT session, count(*) OVER () AS total FROM ", kSessions,
                   "JOIN environments e ON e.id = s.environment_id"
                   " JOIN (SELECT env, array_agg(key) AS keys FROM unnest($1::text[], $2::text[]) "
                   "AS u (env, key)"
                   " GROUP BY env) going ON going.env = e.name_key AND s.sources && going.keys"
                   " WHERE live_until > now() LIMIT 5");
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, {environments, keys}));
  Readers readers;
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(const auto session, SessionIn(row));
    readers.count = row.Int("total");
    readers.some.push_back(session.client());
  }
  return readers;
}

absl::StatusOr<int> CountLiveReplicas(db::Transaction& tx, int64_t environment_id) {
  constexpr absl::string_view kSql =
      "SELECT count(*) FROM config_replicas WHERE environment_id = $1 AND expire_time > now()";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id}));
  return static_cast<int>(rows.at(0).Int("count"));
}

}  // namespace serin::admin
