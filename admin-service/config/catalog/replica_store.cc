#include "admin-service/config/catalog/replica_store.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/paging.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectReplicas = R"sql(
  SELECT * FROM (
    SELECT r.*, e.name AS env, e.name_key AS env_key, c.revision AS latest_revision,
      (e.name_key || ' ' || r.host || ' ' || r.id) COLLATE "C" AS cursor, expire_time <= now() AS silent,
      r.revision < c.revision AND progress_time < now() - interval '5 seconds' AS stuck
    FROM config_replicas r JOIN environments e ON e.id = r.environment_id
    JOIN revision_counters c ON c.environment_id = e.id AND c.stream = 'config'
    -- One that has been restarted without a goodbye has a new id.
    WHERE NOT has_left AND NOT (r.expire_time <= now() AND r.host <> '' AND EXISTS (
      SELECT FROM config_replicas later WHERE later.environment_id = r.environment_id
        AND later.host = r.host AND later.report_time > r.report_time))) replicas )sql";

v1::ConfigReplica::State StateOf(const db::Row& row) {
  if (row.Bool("silent")) return v1::ConfigReplica::STATE_SILENT;
  if (row.Bool("loading")) return v1::ConfigReplica::STATE_LOADING;
  if (row.Bool("stuck") || !row.Text("trouble").empty())
    return v1::ConfigReplica::STATE_NOT_FOLLOWING;
  return row.Bool("holding") ? v1::ConfigReplica::STATE_HOLDING
                             : v1::ConfigReplica::STATE_FOLLOWING;
}

v1::ConfigReplica ReplicaIn(const db::Row& row) {
  v1::ConfigReplica replica;
  replica.set_id(row.Text("id"));
  replica.set_environment(ResourceName{.env = Id(row.Text("env"))}.str());
  replica.set_host(row.Text("host").empty() ? replica.id() : row.Text("host"));
  replica.set_state(StateOf(row));
  replica.set_revision(row.Int("revision"));
  replica.set_latest_revision(row.Int("latest_revision"));
  *replica.mutable_report_time() = ToTimestamp(row.Time("report_time"));
  return replica;
}

}  // namespace

absl::StatusOr<v1::ListConfigReplicasResponse> ListConfigReplicas(
    Read& read, const v1::ListConfigReplicasRequest& request) {
  const std::string sql = absl::StrCat(
      kSelectReplicas, "WHERE cursor > $1 AND $3 IN ('', env_key) ORDER BY cursor LIMIT $2");
  ResourceName parent;
  if (!request.parent().empty()) {
    ASSIGN_OR_RETURN(parent, ResourceName::Parse(request.parent(), {NameKind::kEnvironment}));
    RETURN_IF_ERROR(FindEnvironment(read.tx(), parent).status());
  }
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::ListConfigReplicasResponse page;
  const auto add = [&](const db::Row& row) {
    if (!rights.Allows(v1::PERMISSION_BROWSE, {.env = Id(row.Text("env"))})) return false;
    v1::ConfigReplica& replica = *page.add_replicas() = ReplicaIn(row);
    if (rights.Allows(v1::PERMISSION_ADMINISTER, {})) replica.set_trouble(row.Text("trouble"));
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(read.tx(), request, sql, {parent.env.key()}, add));
  return page;
}

absl::StatusOr<std::vector<std::string>> WarnOfStalledReplicas(db::Transaction& tx, const Id& env) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query(absl::StrCat(kSelectReplicas, "WHERE env_key = $1 ORDER BY cursor"), {env.key()}));
  std::vector<std::string> warnings;
  for (const db::Row& row : rows) {
    const v1::ConfigReplica replica = ReplicaIn(row);
    const std::string subject = "config replica " + Quote(replica.host());
    if (replica.state() == v1::ConfigReplica::STATE_NOT_FOLLOWING) {
      warnings.push_back(subject +
                         " is not following the database, so its clients do not get this");
    } else if (replica.state() == v1::ConfigReplica::STATE_SILENT) {
      warnings.push_back(subject +
                         " has stopped reporting; if it still runs, its clients may not get this");
    }
  }
  return warnings;
}

}  // namespace serin::admin
