#include "admin-service/clients/report_store.h"

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "absl/strings/str_join.h"

#include "admin-service/catalog/records.h"
#include "common/resolution/directory.h"
#include "common/status/macros.h"

namespace serin::admin {
namespace {

using internal::v1::ClientSession;
using internal::v1::ReportClientsRequest;

// The times that docs/clients.md states. A fetch or poll must outlast a held poll, and the time for
// which a replica keeps quiet about repeats.
constexpr const char* kReplicaLease = "10 seconds";
constexpr const char* kFetchLease = "90 seconds";
// Apollo's clients fetch at least every five minutes.
constexpr const char* kLongestRefresh = "6 minutes";
constexpr const char* kRetention = "24 hours";

// Renews the replica's lease. Returns the sequence of its last recorded report.
absl::StatusOr<int64_t> RenewReplica(db::Transaction& tx, int64_t environment_id,
                                     const ReportClientsRequest& report) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO config_replicas (id, environment_id, grpc_address, http_url, sequence, expire_time)
    VALUES ($1, $2, $3, $4, 0, now() + $5::interval)
    ON CONFLICT (id) DO UPDATE SET expire_time = excluded.expire_time
    RETURNING sequence)sql";
  const internal::v1::ConfigReplica& replica = report.replica();
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {replica.id(), environment_id, replica.grpc_address(),
                                   replica.http_url(), report.leaving() ? "0" : kReplicaLease}));
  return rows.at(0).Int("sequence");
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

absl::Status PutSessions(db::Transaction& tx, int64_t environment_id,
                         const ReportClientsRequest& report) {
  if (report.sessions().empty()) return absl::OkStatus();
  // In order, so that replicas that report the same clients do not deadlock.
  std::map<absl::string_view, const ClientSession*> by_id;
  for (const ClientSession& session : report.sessions()) by_id[session.id()] = &session;
  std::vector<absl::string_view> ids;
  std::vector<std::string> apps;
  std::vector<absl::string_view> poll_keys;
  std::vector<db::Param> sessions;
  std::vector<std::string> namespaces;
  std::vector<std::string> sources;
  std::vector<int64_t> revisions;
  std::vector<std::optional<const char*>> leases;
  for (const auto& [id, session] : by_id) {
    ids.push_back(id);
    apps.push_back(Id(session->client().app()).key());
    poll_keys.emplace_back(session->poll_key());
    sessions.emplace_back(db::Bytes{session->SerializeAsString()});
    namespaces.push_back(
        absl::StrJoin(session->namespaces(), " ",
                      [](std::string* out, const auto& ns) { out->append(ns.key()); }));
    sources.push_back(SourcesOf(*session));
    revisions.push_back(session->revision());
    leases.emplace_back();
    if (session->presence() == ClientSession::PRESENCE_FETCHED) leases.back() = kFetchLease;
    if (session->presence() == ClientSession::PRESENCE_DEPARTED) leases.back() = "0";
  }
  // Two replicas may report one client's fetches out of order, so a recent newer one stands.
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO client_sessions AS old (environment_id, id, replica_id, app_key, poll_key, session,
                                        namespaces, sources, revision, depart_time)
    SELECT $1, id, CASE WHEN poll_key = '' THEN $2 END, app_key, nullif(poll_key, ''), session,
      string_to_array(namespaces, ' '), string_to_array(sources, ' '), revision, now() + lease
    FROM unnest($3::text[], $4::text[], $5::text[], $6::bytea[], $7::text[], $8::text[],
                $9::bigint[], $10::interval[])
      AS reported (id, app_key, poll_key, session, namespaces, sources, revision, lease)
    ON CONFLICT (environment_id, id) DO UPDATE SET
      app_key = excluded.app_key, session = excluded.session, namespaces = excluded.namespaces,
      sources = excluded.sources, revision = excluded.revision, depart_time = excluded.depart_time,
      update_time = now(),
      connect_time = CASE WHEN old.poll_key IS NOT NULL AND old.depart_time < now()
                          THEN now() ELSE old.connect_time END
    WHERE excluded.revision >= old.revision OR old.update_time < now() - interval '5 seconds')sql";
  return tx.Execute(kSql, {environment_id, report.replica().id(), ids, apps, poll_keys, sessions,
                           namespaces, sources, revisions, leases});
}

// A poll carries no label, so it speaks for each session with its key that is still fetching, and
// for the one that fetched last.
absl::Status RecordPolls(db::Transaction& tx, int64_t environment_id,
                         const ReportClientsRequest& report) {
  if (report.poll_keys().empty()) return absl::OkStatus();
  constexpr absl::string_view kSql = R"sql(
    UPDATE client_sessions s SET poll_until = now() + $3::interval, depart_time = now() + $3::interval
    WHERE s.poll_key = ANY($2) AND s.environment_id = $1
      AND (s.update_time > now() - $4::interval OR NOT EXISTS (
        SELECT FROM client_sessions later WHERE later.poll_key = s.poll_key
          AND later.environment_id = $1 AND later.update_time > s.update_time)))sql";
  const std::vector<std::string> keys(report.poll_keys().begin(), report.poll_keys().end());
  return tx.Execute(kSql, {environment_id, keys, kFetchLease, kLongestRefresh});
}

absl::Status ClearOldRecords(db::Transaction& tx) {
  constexpr absl::string_view kSql = R"sql(
    WITH gone AS (
      DELETE FROM config_replicas WHERE id IN (
        SELECT id FROM config_replicas WHERE expire_time < now() - interval '10 minutes'
        FOR UPDATE SKIP LOCKED)
      RETURNING id, expire_time
    ), orphaned AS (
      UPDATE client_sessions SET depart_time = gone.expire_time
      FROM gone WHERE replica_id = gone.id AND depart_time IS NULL
    )
    DELETE FROM client_sessions WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM client_sessions WHERE depart_time < now() - $1::interval
      ORDER BY depart_time LIMIT 5000 FOR UPDATE SKIP LOCKED)))sql";
  return tx.Execute(kSql, {kRetention});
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
    Upkeep& upkeep, const ReportClientsRequest& report) {
  db::Transaction& tx = upkeep.tx();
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
  RETURN_IF_ERROR(ClearOldRecords(tx));
  RETURN_IF_ERROR(ListLiveReplicas(tx, env.id, response));
  return response;
}

}  // namespace serin::admin
