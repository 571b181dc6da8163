#include "admin-service/gates/gate_store.h"

#include <string>
#include <vector>

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/gates/owner.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Gate> GateIn(const PlanOwner& app, const db::Row& row) {
  ASSIGN_OR_RETURN(v1::Gate gate, row.Parse<v1::Gate>("gate"));
  gate.set_name(ResourceName{.app = app.app, .gate = Id(row.Text("name"))}.str());
  gate.set_etag(row.Text("etag"));
  *gate.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return gate;
}

std::string StoredForm(v1::Gate gate) {
  gate.clear_name();
  gate.clear_etag();
  gate.clear_create_time();
  return gate.SerializeAsString();
}

absl::Status NoSuchGate(db::Transaction& tx, const PlanOwner& app, const ResourceName& name) {
  constexpr absl::string_view kSql =
      "SELECT DISTINCT name FROM gates WHERE coalesce(app_id, 0) IN (0, $1) ORDER BY name";
  ASSIGN_OR_RETURN(const std::vector<std::string> known, QueryColumn(tx, "name", kSql, {app.id}));
  return Error(reasons::kNotFound, NotFound(name).message(),
               app.id == 0 ? "; the apps share " : "; the app has ",
               known.empty() ? "no gates yet" : QuoteSome(known));
}

}  // namespace

absl::StatusOr<v1::Gate> FindGate(db::Transaction& tx, const ResourceName& name) {
  constexpr absl::string_view kSql =
      "SELECT * FROM gates WHERE coalesce(app_id, 0) = $1 AND name_key = $2";
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(tx, name));
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {app.id, name.gate.key()}));
  if (rows.empty()) return NoSuchGate(tx, app, name);
  return GateIn(app, rows.front());
}

absl::StatusOr<v1::Gate> FindUsableGate(db::Transaction& tx, const ResourceName& name) {
  absl::StatusOr<v1::Gate> own = FindGate(tx, name);
  if (!absl::IsNotFound(own.status())) return own;
  absl::StatusOr<v1::Gate> shared = FindGate(tx, {.gate = name.gate});
  return absl::IsNotFound(shared.status()) ? own : shared;
}

absl::StatusOr<v1::Gate> FindGateAtUpgrade(db::Transaction& tx, const ResourceName& name) {
  constexpr absl::string_view kSql =
      "SELECT * FROM gates_at_upgrade WHERE app_id = $1 AND name_key = $2";
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(tx, name));
  ASSIGN_OR_RETURN(const db::Row row, FindRow(tx, name, kSql, {app.id, name.gate.key()}));
  return GateIn(app, row);
}

absl::StatusOr<v1::ListGatesResponse> ListGatePage(db::Transaction& tx, const ResourceName& app,
                                                   const v1::ListGatesRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    SELECT *, name_key AS cursor FROM gates WHERE coalesce(app_id, 0) = $3 AND name_key > $1
    ORDER BY cursor LIMIT $2)sql";
  ASSIGN_OR_RETURN(const PlanOwner owner, PlanOwner::Of(tx, app));
  return ListEveryRow(tx, request, kSql, {owner.id}, &v1::ListGatesResponse::mutable_gates,
                      [&owner](const db::Row& row) { return GateIn(owner, row); });
}

absl::StatusOr<v1::Gate> InsertGate(Write& write, const ResourceName& name, const v1::Gate& gate) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO gates (app_id, name, name_key, endpoint_key, gate) VALUES (nullif($1::bigint, 0), $2, $3, $4, $5)
    ON CONFLICT DO NOTHING RETURNING *)sql";
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(write.tx(), name));
  ASSIGN_OR_RETURN(const db::Row row,
                   InsertRow(write.tx(), name, kSql,
                             {app.id, name.gate.str(), name.gate.key(), Id(gate.endpoint()).key(),
                              db::Bytes{StoredForm(gate)}}));
  write.SetAuditResource(name);
  return GateIn(app, row);
}

absl::StatusOr<v1::Gate> SaveGate(Write& write, const ResourceName& name, const v1::Gate& gate) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE gates SET endpoint_key = $3, gate = $4, etag = new_etag()
    WHERE coalesce(app_id, 0) = $1 AND name_key = $2 AND etag = $5 RETURNING *)sql";
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(write.tx(), name));
  ASSIGN_OR_RETURN(const db::Rows rows,
                   write.tx().Query(kSql, {app.id, name.gate.key(), Id(gate.endpoint()).key(),
                                           db::Bytes{StoredForm(gate)}, gate.etag()}));
  if (rows.empty()) return CheckEtag(gate.etag(), "", Describe(name));
  return GateIn(app, rows.front());
}

absl::Status RemoveGate(Write& write, const ResourceName& name) {
  constexpr absl::string_view kSql =
      "DELETE FROM gates WHERE coalesce(app_id, 0) = $1 AND name_key = $2 RETURNING true";
  ASSIGN_OR_RETURN(const PlanOwner app, PlanOwner::Of(write.tx(), name));
  return FindRow(write.tx(), name, kSql, {app.id, name.gate.key()}).status();
}

}  // namespace serin::admin
