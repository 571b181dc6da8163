#include "admin-service/config/strategies/strategy_store.h"

#include <algorithm>

#include "admin-service/core/conventions.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Strategy> StrategyIn(const db::Row& row) {
  v1::Strategy strategy;
  strategy.set_name(ResourceName{.strategy = Id(row.Text("name"))}.str());
  ASSIGN_OR_RETURN(*strategy.mutable_pace(), row.Parse<v1::Pace>("pace"));
  strategy.set_description(row.Text("description"));
  strategy.set_etag(row.Text("etag"));
  *strategy.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return strategy;
}

}  // namespace

absl::StatusOr<v1::Strategy> FindStrategy(db::Transaction& tx, const ResourceName& name) {
  constexpr absl::string_view kSql = "SELECT * FROM strategies WHERE name_key = $1";
  ASSIGN_OR_RETURN(const db::Row row, FindRow(tx, name, kSql, {name.strategy.key()}));
  return StrategyIn(row);
}

absl::StatusOr<std::optional<v1::Strategy>> StrategyOf(db::Transaction& tx,
                                                       const ResourceName& name) {
  constexpr absl::string_view kSql = R"sql(
    SELECT s.* FROM strategies s JOIN environments e ON e.strategy_key = s.name_key
    WHERE e.name_key = $1)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {name.env.key()}));
  if (rows.empty()) return std::nullopt;
  return StrategyIn(rows.front());
}

absl::StatusOr<v1::ListStrategiesResponse> ListStrategies(
    Read& read, const v1::ListStrategiesRequest& request) {
  constexpr absl::string_view kSql =
      "SELECT *, name_key AS cursor FROM strategies WHERE name_key > $1 ORDER BY cursor LIMIT $2";
  return ListEveryRow(read.tx(), request, kSql, {}, &v1::ListStrategiesResponse::mutable_strategies,
                      StrategyIn);
}

absl::StatusOr<v1::Strategy> InsertStrategy(Write& write, const ResourceName& name,
                                            const v1::Strategy& strategy) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO strategies (name, name_key, pace, description) VALUES ($1, $2, $3, $4)
    ON CONFLICT DO NOTHING RETURNING *)sql";
  ASSIGN_OR_RETURN(const db::Row row, InsertRow(write.tx(), name, kSql,
                                                {name.strategy.str(), name.strategy.key(),
                                                 db::Bytes{strategy.pace().SerializeAsString()},
                                                 strategy.description()}));
  write.SetAuditResource(name);
  return StrategyIn(row);
}

absl::StatusOr<v1::Strategy> SaveStrategy(Write& write, const ResourceName& name,
                                          const v1::Strategy& strategy) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE strategies SET pace = $2, description = $3, etag = new_etag()
    WHERE name_key = $1 AND etag = $4 RETURNING *)sql";
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      write.tx().Query(kSql, {name.strategy.key(), db::Bytes{strategy.pace().SerializeAsString()},
                              strategy.description(), strategy.etag()}));
  if (rows.empty()) return CheckEtag(strategy.etag(), "", Describe(name));
  write.SetAuditResource(name);
  return StrategyIn(rows.front());
}

absl::Status RemoveStrategy(Write& write, const ResourceName& name) {
  db::Transaction& tx = write.tx();
  const std::string& key = name.strategy.key();
  RETURN_IF_ERROR(
      FindRow(tx, name, "SELECT true FROM strategies WHERE name_key = $1 FOR UPDATE", {key})
          .status());
  ASSIGN_OR_RETURN(
      const std::vector<std::string> environments,
      QueryColumn(tx, "name", "SELECT name FROM environments WHERE strategy_key = $1", {key}));
  if (!environments.empty()) {
    return Error(reasons::kInUse, Describe(name), " is that of the environment ",
                 QuoteSome(environments), "; change that first");
  }
  write.SetAuditResource(name);
  return tx.Execute("DELETE FROM strategies WHERE name_key = $1", {key});
}

absl::Status CheckNoStrategyUses(db::Transaction& tx, const ResourceName& name) {
  if (!name.app.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query("SELECT * FROM strategies", {}));
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(const v1::Pace pace, row.Parse<v1::Pace>("pace"));
    const auto is_the_gate = [&name](const std::string& id) { return Id(id) == name.gate; };
    if (name.gate.empty() ? Id(pace.pipeline()) == name.pipeline
                          : std::ranges::any_of(pace.gates(), is_the_gate)) {
      return Error(reasons::kInUse, Describe(name), " is used by strategy ", row.Text("name"),
                   "; change that first");
    }
  }
  return absl::OkStatus();
}

}  // namespace serin::admin
