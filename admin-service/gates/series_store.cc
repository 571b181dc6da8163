#include "admin-service/gates/series_store.h"

#include "admin-service/config/catalog/records.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<v1::Series> LoadAppSeries(db::Transaction& tx, const Id& app) {
  constexpr absl::string_view kSql =
      "SELECT series FROM app_series JOIN apps ON id = app_id WHERE name_key = $1";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {app.key()}));
  return rows.empty() ? v1::Series() : rows.front().Parse<v1::Series>("series");
}

absl::Status SaveAppSeries(Write& write, const Id& app, const v1::Series& series) {
  constexpr absl::string_view kSql =
      "INSERT INTO app_series VALUES ($1, $2) ON CONFLICT (app_id) DO UPDATE SET series = $2";
  ASSIGN_OR_RETURN(const AppRecord record, FindApp(write.tx(), {.app = app}));
  write.SetAuditResource(record.name);
  return write.tx().Execute(kSql, {record.id, db::Bytes{series.SerializeAsString()}});
}

}  // namespace serin::admin
