#include "admin-service/workloads/binding_store.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/paging.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/time.h"

namespace serin::admin::workloads {

v1::Binding DefaultBinding() {
  v1::Binding binding;
  binding.set_istio_version("v1");
  binding.set_cluster_domain("cluster.local");
  *binding.mutable_propagation() = rpc::ToProto(absl::Seconds(5));
  *binding.mutable_drain() = rpc::ToProto(absl::Seconds(30));
  return binding;
}

absl::StatusOr<BindingRecord> LockBinding(Write& write, const ResourceName& name) {
  constexpr absl::string_view kSql =
      "SELECT id, binding FROM bindings WHERE name_key = $1 FOR NO KEY UPDATE";
  const ResourceName bound = name.AppEnvironment();
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(kSql, {bound.key()}));
  if (rows.empty()) {
    RETURN_IF_ERROR(CheckParentExists(write.tx(), bound));
    return Error(
        reasons::kNotBound, bound.target(),
        " is not bound to a Kubernetes cluster and namespace; an administrator can bind it");
  }
  BindingRecord record{.id = rows.front().Int("id")};
  ASSIGN_OR_RETURN(record.binding, rows.front().Parse<v1::Binding>("binding"));
  return record;
}

absl::StatusOr<v1::Binding> SaveBinding(Write& write, const ResourceName& name,
                                        v1::Binding binding) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO bindings (app_id, environment_id, name_key, cluster, namespace, binding)
    VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT (name_key) DO UPDATE SET cluster = $4, namespace = $5, binding = $6)sql";
  ASSIGN_OR_RETURN(const AppRecord app, FindApp(write.tx(), name));
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(write.tx(), name));
  const ResourceName spelled{.app = app.name.app, .env = env.name.env};
  binding.set_name(spelled.str());
  write.SetAuditResource(spelled);
  RETURN_IF_ERROR(
      write.tx().Execute(kSql, {app.id, env.id, name.key(), binding.cluster(), binding.namespace_(),
                                db::Bytes{binding.SerializeAsString()}}));
  return binding;
}

absl::Status RemoveBinding(Write& write, const BindingRecord& record) {
  return write.tx().Execute("DELETE FROM bindings WHERE id = $1", {record.id});
}

absl::StatusOr<v1::ListBindingsResponse> ListBindingPage(db::Transaction& tx,
                                                         const v1::ListBindingsRequest& request) {
  constexpr absl::string_view kSql =
      "SELECT binding, name_key AS cursor FROM bindings WHERE name_key > $1 ORDER BY cursor LIMIT "
      "$2";
  return ListEveryRow(tx, request, kSql, {}, &v1::ListBindingsResponse::mutable_bindings,
                      [](const db::Row& row) { return row.Parse<v1::Binding>("binding"); });
}

}  // namespace serin::admin::workloads
