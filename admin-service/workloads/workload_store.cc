#include "admin-service/workloads/workload_store.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/config/catalog/records.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/workers.h"
#include "admin-service/workloads/observe/status.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/model/limits.h"

namespace serin::admin::workloads {
namespace {

constexpr absl::string_view kSelectWorkloads = R"sql(
  SELECT w.id, w.binding_id, w.intent, w.sight, b.binding, b.environment_id,
    b.name_key || ' ' || w.name_key AS cursor
  FROM workloads w JOIN bindings b ON b.id = w.binding_id )sql";

absl::StatusOr<WorkloadRecord> WorkloadIn(const db::Row& row) {
  WorkloadRecord record{row.Int("id"), row.Int("binding_id"), row.Int("environment_id")};
  DesiredState& desired = record.desired;
  ASSIGN_OR_RETURN(desired.spec, row.Parse<WorkloadSpec>("intent"));
  ASSIGN_OR_RETURN(desired.binding, row.Parse<v1::Binding>("binding"));
  ASSIGN_OR_RETURN(record.status, row.Parse<WorkloadStatus>("sight"));
  ASSIGN_OR_RETURN(desired.name, ResourceName::Parse(desired.spec.name()));
  ResetStaleStatus(desired, record.status);
  return record;
}

absl::Status WhyNoWorkload(db::Transaction& tx, const ResourceName& name) {
  const ResourceName parent = name.AppEnvironment();
  RETURN_IF_ERROR(CheckParentExists(tx, parent));
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, ListWorkloadIds(tx, name));
  if (ids.empty()) return Error(reasons::kNotFound, parent.target(), " has no workload");
  if (name.workload.empty()) {
    return Error(reasons::kInvalidName, parent.target(), " has the workloads ", QuoteSome(ids),
                 "; name one");
  }
  return Error(reasons::kNotFound, NotFound(name).message(), ", only ", QuoteSome(ids));
}

absl::StatusOr<WorkloadRecord> SelectWorkload(db::Transaction& tx, const ResourceName& name,
                                              absl::string_view locking) {
  const std::string sql = absl::StrCat(
      kSelectWorkloads, "WHERE b.name_key = $1 AND $2 IN ('', w.name_key) LIMIT 2 ", locking);
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(sql, {name.AppEnvironment().key(), name.workload.key()}));
  if (rows.size() != 1) return WhyNoWorkload(tx, name);
  return WorkloadIn(rows.front());
}

// Apps may share a Kubernetes namespace, and `shop-v2` is also a name of the workload `shop`.
absl::Status CheckNamesAreFree(db::Transaction& tx, const DesiredState& desired) {
  constexpr absl::string_view kLock =
      "SELECT pg_advisory_xact_lock(hashtext('serin workload names'), hashtext($1))";
  constexpr absl::string_view kSql = R"sql(
    SELECT w.name_key FROM workloads w JOIN bindings b ON b.id = w.binding_id
    WHERE b.cluster = $1 AND b.namespace = $2
      AND (starts_with(w.name_key, $3) OR starts_with($3, w.name_key)))sql";
  const v1::Binding& binding = desired.binding;
  RETURN_IF_ERROR(tx.Execute(kLock, {binding.namespace_()}));
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {binding.cluster(), binding.namespace_(), desired.id()}));
  for (const db::Row& row : rows) {
    const std::string other = row.Text("name_key");
    if (IsDeploymentNameOf(other, desired.id()) || IsDeploymentNameOf(desired.id(), other)) {
      return Error(reasons::kAlreadyExists, "the Kubernetes namespace ", binding.namespace_(),
                   " has a workload ", other, ", whose names would clash; choose another name");
    }
  }
  return absl::OkStatus();
}

// `first` is $1. The rest are $2 to $5 of the statements that write a spec.
std::vector<db::Param> WithSpecColumns(int64_t first, const WorkloadSpec& spec) {
  const absl::StatusOr<ResourceName> branch = ResourceName::Parse(spec.canary().branch());
  return {first, db::Bytes{spec.SerializeAsString()}, spec.generation(),
          branch.ok() ? branch->Namespace().key() : "", spec.rollout()};
}

absl::Status InsertWorkload(db::Transaction& tx, WorkloadRecord& record) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO workloads (binding_id, intent, generation, held_namespace, rollout, name_key)
    VALUES ($1, $2, $3, $4, $5, $6) RETURNING id)sql";
  RETURN_IF_ERROR(CheckNamesAreFree(tx, record.desired));
  std::vector<db::Param> columns = WithSpecColumns(record.binding_id, record.desired.spec);
  columns.emplace_back(record.desired.id());
  ASSIGN_OR_RETURN(record.id, QueryInt(tx, "id", kSql, columns));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ListWorkloadIds(db::Transaction& tx,
                                                         const ResourceName& name) {
  constexpr absl::string_view kSql = R"sql(
    SELECT w.name_key FROM workloads w JOIN bindings b ON b.id = w.binding_id
    WHERE b.name_key = $1 ORDER BY 1)sql";
  return QueryColumn(tx, "name_key", kSql, {name.AppEnvironment().key()});
}

absl::StatusOr<WorkloadRecord> FindWorkload(db::Transaction& tx, const ResourceName& name) {
  return SelectWorkload(tx, name, "");
}

absl::StatusOr<WorkloadRecord> LockWorkload(Write& write, const ResourceName& name) {
  ASSIGN_OR_RETURN(WorkloadRecord record,
                   SelectWorkload(write.tx(), name, "FOR NO KEY UPDATE OF w"));
  write.SetAuditResource(record.desired.name);
  return record;
}

absl::StatusOr<std::optional<WorkloadRecord>> FindWorkload(db::Transaction& tx, int64_t id) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(absl::StrCat(kSelectWorkloads, "WHERE w.id = $1"), {id}));
  if (rows.empty()) return std::nullopt;
  return WorkloadIn(rows.front());
}

absl::StatusOr<std::vector<WorkloadRecord>> FindSteeredBy(db::Transaction& tx,
                                                          const ResourceName& rollout) {
  const std::string sql = absl::StrCat(kSelectWorkloads, "WHERE w.rollout = $1 ORDER BY cursor");
  return QueryEach<WorkloadRecord>(tx, sql, {rollout.str()}, WorkloadIn);
}

absl::StatusOr<std::string> ListWorkloadPage(db::Transaction& tx, const ResourceName& parent,
                                             const v1::ListWorkloadsRequest& request,
                                             AddToPage<const WorkloadRecord&> add) {
  const std::string sql = absl::StrCat("SELECT * FROM (", kSelectWorkloads,
                                       "WHERE starts_with(b.name_key || '/', $3 || '/')) listed"
                                       " WHERE cursor > $1 ORDER BY cursor LIMIT $2");
  RETURN_IF_ERROR(CheckParentExists(tx, parent));
  const auto offer = [&add](const db::Row& row) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const WorkloadRecord record, WorkloadIn(row));
    return add(record);
  };
  return ListPage(tx, request, sql, {parent.key()}, offer, /*at_once=*/32);
}

absl::Status SubmitChange(Write& write, WorkloadRecord& record) {
  WorkloadSpec& spec = record.desired.spec;
  spec.set_generation(spec.generation() + 1);
  *spec.mutable_actor() = IdentityOf(write.actor());
  ResetStaleStatus(record.desired, record.status);
  write.SetAuditResource(record.desired.name);
  if (record.id != 0) return SaveSpec(write.tx(), record);
  RETURN_IF_ERROR(WakeWorkers(write.tx(), kWorkloadQueue));
  return InsertWorkload(write.tx(), record);
}

absl::Status SaveSpec(db::Transaction& tx, const WorkloadRecord& record) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE workloads SET intent = $2, generation = $3, held_namespace = $4, rollout = $5,
      wake_time = now(), resting = false
    WHERE id = $1)sql";
  RETURN_IF_ERROR(WakeWorkers(tx, kWorkloadQueue));
  return tx.Execute(kSql, WithSpecColumns(record.id, record.desired.spec));
}

absl::Status RemoveWorkload(db::Transaction& tx, const WorkloadRecord& record) {
  return tx.Execute("DELETE FROM workloads WHERE id = $1", {record.id});
}

absl::StatusOr<std::optional<PastRecord>> FindLatestPast(db::Transaction& tx, int64_t workload_id) {
  constexpr absl::string_view kSql =
      "SELECT * FROM workload_history WHERE workload_id = $1 ORDER BY id DESC LIMIT 1";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {workload_id}));
  if (rows.empty()) return std::nullopt;
  PastRecord record{.id = rows.front().Int("id"), .replace_time = rows.front().Time("create_time")};
  ASSIGN_OR_RETURN(record.past, rows.front().Parse<internal::v1::PastVersion>("version"));
  return record;
}

absl::Status AddPast(db::Transaction& tx, int64_t workload_id,
                     const internal::v1::PastVersion& past) {
  constexpr absl::string_view kSql = R"sql(
    WITH oldest AS (
      DELETE FROM workload_history WHERE id IN (
        SELECT id FROM workload_history WHERE workload_id = $1 ORDER BY id DESC OFFSET $3)
    )
    INSERT INTO workload_history (workload_id, version) VALUES ($1, $2))sql";
  return tx.Execute(
      kSql, {workload_id, db::Bytes{past.SerializeAsString()}, limits::kWorkloadHistory - 1});
}

absl::Status RemovePast(db::Transaction& tx, int64_t id) {
  return tx.Execute("DELETE FROM workload_history WHERE id = $1", {id});
}

absl::Status GuardCanaries(Write& write, const std::vector<ResourceName>& namespaces) {
  const std::vector<std::string> keys = ToVector(namespaces, &ResourceName::key);
  const std::string sql = absl::StrCat(kSelectWorkloads, "WHERE held_namespace = ANY($1) LIMIT 1");
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(sql, {keys}));
  if (rows.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const WorkloadRecord record, WorkloadIn(rows.front()));
  const WorkloadSpec& spec = record.desired.spec;
  ASSIGN_OR_RETURN(const ResourceName branch, ResourceName::Parse(spec.canary().branch()));
  return HeldByCanary(branch.target(), spec.name());
}

}  // namespace serin::admin::workloads
