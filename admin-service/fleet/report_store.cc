#include "admin-service/fleet/report_store.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/fleet/leases.h"
#include "admin-service/fleet/sample_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/model/resolution/directory.h"

namespace serin::admin {
namespace {

using internal::v1::ClientSession;
using internal::v1::ReportClientsRequest;

// Renews the replica's lease. Returns the sequence of its last recorded report.
absl::StatusOr<int64_t> RenewReplica(db::Transaction& tx, int64_t environment_id,
                                     const ReportClientsRequest& report) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO config_replicas AS old
      (id, environment_id, grpc_address, http_url, sequence, expire_time, revision, key_ids, host,
       trouble, loading, holding, has_left)
    VALUES ($1, $2, $3, $4, 0, now() + $5::interval, $6, $7, $8, $9, $10, $11, $12)
    ON CONFLICT (id) DO UPDATE SET expire_time = excluded.expire_time, revision = $6, key_ids = $7,
      host = $8, trouble = $9, loading = $10, holding = $11, has_left = $12, report_time = now(),
      progress_time = CASE WHEN $6 = old.revision AND $6 < (
          SELECT revision FROM revision_counters WHERE environment_id = $2 AND stream = 'config')
        THEN old.progress_time ELSE now() END,
      start_time = CASE WHEN old.expire_time < now() THEN now() ELSE old.start_time END
    WHERE old.environment_id = $2
    RETURNING sequence)sql";
  const internal::v1::ConfigReplica& replica = report.replica();
  const std::vector<std::string> key_ids(report.key_ids().begin(), report.key_ids().end());
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query(kSql, {replica.id(), environment_id, replica.grpc_address(), replica.http_url(),
                      report.leaving() ? "0" : leases::kReplica, report.revision(), key_ids,
                      Shorten(report.host(), limits::kDescriptionBytes),
                      Shorten(report.trouble(), limits::kDescriptionBytes), report.loading(),
                      report.holding(), report.leaving()}));
  if (rows.empty()) return Error(reasons::kInvalidField, "the replica is another environment's");
  return rows.front().Int("sequence");
}

std::string SourcesOf(const ClientSession& session) {
  std::set<std::string> keys;
  for (const ClientSession::Namespace& ns : session.namespaces()) {
    for (const std::string& release : ns.releases()) {
      const absl::StatusOr<ResourceName> name = ResourceName::Parse(release);
      if (name.ok()) keys.insert(Directory::Key(name->app, name->cluster, name->ns));
    }
  }
  return absl::StrJoin(keys, " ");
}

// What a stream has in common with the next one of the same client.
std::string ClientIdentity(const ClientSession& session, const std::string& namespaces) {
  const v1::Client& who = session.client();
  return absl::StrCat(who.app(), "/", who.cluster(), "/", who.data_center(), "/", namespaces, "/",
                      who.id().empty() ? who.ip() : who.id(), "/",
                      absl::StrJoin(who.labels(), ","));
}

// Clears the earlier refusals of the clients whose streams, among `ids`, this report is the first
// to tell of. An older stream is another process of the same name. Of the sessions with a client
// key, only refusals have a lease.
absl::Status ClearRefusals(db::Transaction& tx, int64_t environment_id,
                           const std::vector<absl::string_view>& ids) {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM client_sessions WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM client_sessions
      WHERE environment_id = $1 AND depart_time > clock_timestamp() AND update_time < now()
        AND client_key = ANY(ARRAY(
          SELECT DISTINCT client_key FROM client_sessions
          WHERE environment_id = $1 AND id = ANY($2) AND connect_time = now()))
      FOR UPDATE SKIP LOCKED)))sql";
  return ids.empty() ? absl::OkStatus() : tx.Execute(kSql, {environment_id, ids});
}

absl::Status PutSessions(db::Transaction& tx, int64_t environment_id,
                         const ReportClientsRequest& report) {
  if (report.sessions().empty()) return absl::OkStatus();
  // In order, so that replicas that report the same clients do not deadlock.
  std::map<absl::string_view, const ClientSession*> by_id;
  for (const ClientSession& session : report.sessions()) by_id[session.id()] = &session;
  std::vector<absl::string_view> ids;
  std::vector<std::string> apps;
  std::vector<absl::string_view> poll_keys;
  std::vector<absl::string_view> sender_keys;
  std::vector<db::Param> identities;
  std::vector<absl::string_view> streams;
  std::vector<db::Param> sessions;
  std::vector<std::string> namespaces;
  std::vector<std::string> sources;
  std::vector<int64_t> revisions;
  std::vector<int64_t> cold;
  std::vector<absl::string_view> process_keys;
  std::vector<std::optional<const char*>> lifetimes;
  for (const auto& [id, session] : by_id) {
    ids.push_back(id);
    apps.push_back(Id(session->client().app()).key());
    poll_keys.emplace_back(session->poll_key());
    sessions.emplace_back(db::Bytes{session->SerializeAsString()});
    namespaces.push_back(
        absl::StrJoin(session->namespaces(), " ",
                      [](std::string* out, const auto& ns) { out->append(ns.key()); }));
    sender_keys.emplace_back(session->sender_poll_key());
    identities.emplace_back(db::Bytes{ClientIdentity(*session, namespaces.back())});
    if (session->poll_key().empty() && session->presence() != ClientSession::PRESENCE_REFUSED) {
      streams.push_back(id);
    }
    sources.push_back(SourcesOf(*session));
    revisions.push_back(session->revision());
    cold.push_back(session->is_cold() ? 1 : 0);
    process_keys.emplace_back(session->process_key());
    lifetimes.emplace_back();
    if (session->presence() == ClientSession::PRESENCE_FETCHED) lifetimes.back() = leases::kFetch;
    if (session->presence() == ClientSession::PRESENCE_REFUSED) lifetimes.back() = leases::kRefusal;
    if (session->presence() == ClientSession::PRESENCE_DEPARTED) lifetimes.back() = "0";
  }
  // A cold fetch is a process starting, unless a poll is open: some clients never say what they
  // hold. Two replicas may report one client's fetches out of order, so a recent newer one stands.
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO client_sessions AS old (environment_id, id, replica_id, app_key, poll_key, session,
                                        namespaces, sources, revision, depart_time, sender_key,
                                        client_key, process_key, is_cold, awaits_first_poll,
                                        start_time)
    SELECT $1, id, CASE WHEN poll_key = '' THEN $2 END, app_key, nullif(poll_key, ''), session,
      string_to_array(namespaces, ' '), string_to_array(sources, ' '), revision, now() + lease,
      nullif(sender_key, ''), CASE WHEN poll_key = '' THEN sha256(identity) END,
      nullif(process_key, ''), cold = 1, cold = 1, CASE WHEN cold = 1 THEN now() END
    FROM unnest($3::text[], $4::text[], $5::text[], $6::bytea[], $7::text[], $8::text[],
                $9::bigint[], $10::interval[], $11::text[], $12::bytea[], $13::text[], $14::bigint[])
      AS reported (id, app_key, poll_key, session, namespaces, sources, revision, lease, sender_key,
                   identity, process_key, cold)
    ON CONFLICT (environment_id, id) DO UPDATE SET
      app_key = excluded.app_key, session = excluded.session, namespaces = excluded.namespaces,
      sources = excluded.sources, revision = excluded.revision, depart_time = excluded.depart_time,
      update_time = now(), client_key = excluded.client_key,
      process_key = excluded.process_key, is_cold = excluded.is_cold,
      awaits_first_poll = old.awaits_first_poll OR excluded.is_cold AND old.poll_until IS NULL,
      start_time = CASE WHEN excluded.is_cold AND old.poll_until IS NULL THEN now()
                        ELSE old.start_time END,
      sender_key = CASE WHEN old.sender_key IS NOT NULL THEN excluded.sender_key END,
      connect_time = CASE WHEN old.poll_key IS NOT NULL AND old.depart_time < now()
                          THEN now() ELSE old.connect_time END
    WHERE excluded.revision >= old.revision OR old.update_time < now() - interval '5 seconds')sql";
  RETURN_IF_ERROR(tx.Execute(
      kSql, {environment_id, report.replica().id(), ids, apps, poll_keys, sessions, namespaces,
             sources, revisions, lifetimes, sender_keys, identities, process_keys, cold}));
  return ClearRefusals(tx, environment_id, streams);
}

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
        -- One fetch from the address of a client that states another does not take over its polls.
        AND NOT (exact AND is_cold AND awaits_first_poll AND EXISTS (
          SELECT FROM client_sessions polling
          WHERE polling.sender_key = key AND polling.environment_id = $1
            AND polling.poll_replicas <> '{}'))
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
    UPDATE client_sessions SET awaits_first_poll = false,
      start_time = CASE WHEN awaits_first_poll OR start_time > now() - interval '1 second'
                        THEN start_time ELSE now() END
    WHERE (poll_key = ANY($2) OR sender_key = ANY($2)) AND environment_id = $1
      AND poll_until > now())sql";
  return tx.Execute(kSql, {environment_id, keys});
}

// Prolongs the sessions whose long polls the report shows, and ends those whose polls have ended.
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

// A lost replica is forgotten, and its clients given up, only once this one has been there for them
// to reconnect to. So no outage, however long, uses up their time.
absl::Status ClearOldRecords(db::Transaction& tx, int64_t environment_id,
                             const std::string& replica_id) {
  constexpr absl::string_view kSql = R"sql(
    WITH gone AS (
      DELETE FROM config_replicas WHERE id IN (
        SELECT id FROM config_replicas
        WHERE expire_time < now() - $1::interval
          OR environment_id = $3 AND now() - $2::interval >
            greatest(expire_time, (SELECT start_time FROM config_replicas WHERE id = $4))
        FOR UPDATE SKIP LOCKED)
      RETURNING id, expire_time
    ), orphaned AS (
      UPDATE client_sessions SET depart_time = gone.expire_time
      FROM gone WHERE replica_id = gone.id AND depart_time IS NULL
    )
    DELETE FROM client_sessions WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM client_sessions WHERE depart_time < now() - $1::interval
      ORDER BY depart_time LIMIT 5000 FOR UPDATE SKIP LOCKED)))sql";
  return tx.Execute(kSql, {leases::kRetention, leases::kReconnection, environment_id, replica_id});
}

absl::Status ListLiveReplicas(db::Transaction& tx, int64_t environment_id,
                              internal::v1::ReportClientsResponse& response) {
  constexpr absl::string_view kSql =
      "SELECT * FROM config_replicas WHERE environment_id = $1 AND expire_time > now() ORDER BY id";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id}));
  for (const db::Row& row : rows) {
    internal::v1::ConfigReplica& replica = *response.add_replicas();
    replica.set_id(row.Text("id"));
    replica.set_grpc_address(row.Text("grpc_address"));
    replica.set_http_url(row.Text("http_url"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<internal::v1::ReportClientsResponse> RecordReport(
    InternalWrite& write, const ReportClientsRequest& report) {
  db::Transaction& tx = write.tx();
  // A report that a crash loses is noticed by its sequence, and sent again.
  RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL synchronous_commit = off"));
  ASSIGN_OR_RETURN(const Id env_id, Id::Parse(IdKind::kEnvironment, report.environment()));
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, {.env = env_id}));
  ASSIGN_OR_RETURN(const int64_t recorded, RenewReplica(tx, env.id, report));
  if (recorded >= report.sequence()) return absl::AbortedError("a later report has overtaken this");
  RETURN_IF_ERROR(tx.Execute("UPDATE config_replicas SET sequence = $2 WHERE id = $1",
                             {report.replica().id(), report.sequence()}));

  internal::v1::ReportClientsResponse response;
  if (recorded < report.acknowledged()) {
    response.set_resend_all(true);
    RETURN_IF_ERROR(
        tx.Execute("UPDATE client_sessions SET depart_time = now() WHERE replica_id = $1 AND "
                   "depart_time IS NULL",
                   {report.replica().id()}));
  }
  RETURN_IF_ERROR(PutSessions(tx, env.id, report));
  RETURN_IF_ERROR(RecordPolls(tx, env.id, report));
  RETURN_IF_ERROR(InsertSamples(tx, env.id, report.traffic()));
  RETURN_IF_ERROR(ClearOldRecords(tx, env.id, report.replica().id()));
  RETURN_IF_ERROR(ListLiveReplicas(tx, env.id, response));
  return response;
}

absl::Status TrimDepartedClients(db::Transaction& tx) {
  constexpr absl::string_view kSql = R"sql(
    WITH departed AS (
      SELECT environment_id, id, app_key NOT IN (SELECT name_key FROM apps) AS is_unknown,
        row_number() OVER (PARTITION BY environment_id, app_key ORDER BY depart_time DESC) AS age
      FROM client_sessions WHERE depart_time < now() AND environment_id IN (
        SELECT environment_id FROM client_sessions WHERE depart_time < now()
        GROUP BY environment_id HAVING count(*) > $1)
    ), ranked AS (
      SELECT *, row_number() OVER (PARTITION BY environment_id ORDER BY is_unknown, age) AS place
      FROM departed
    )
    DELETE FROM client_sessions WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM client_sessions
      WHERE (environment_id, id) IN (SELECT environment_id, id FROM ranked WHERE place > $1)
        AND depart_time < now()
      LIMIT 50000 FOR UPDATE SKIP LOCKED)))sql";
  return tx.Execute(kSql, {limits::kDepartedClients});
}

}  // namespace serin::admin
