#include "admin-service/fleet/keyless_instances.h"

#include "admin-service/core/lookup.h"
#include "serin/internal/v1/registry.pb.h"

namespace serin::admin {

absl::StatusOr<std::vector<v1::Service>> FindServicesWithKeylessInstances(db::Transaction& tx,
                                                                          int64_t environment_id) {
  constexpr absl::string_view kInstances = R"sql(
    SELECT service_id, instance FROM instances
    WHERE environment_id = $1 AND registrant <> '' AND NOT starts_with(registrant, $2))sql";
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kInstances, {environment_id, kAppRegistrantPrefix}));
  std::vector<int64_t> ids;
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(const auto instance, row.Parse<internal::v1::RegisteredInstance>("instance"));
    if (!instance.outlasts_closing()) ids.push_back(row.Int("service_id"));
  }
  return QueryEach<v1::Service>(
      tx, "SELECT service FROM services WHERE id = ANY($1)", {ids},
      [](const db::Row& row) { return row.Parse<v1::Service>("service"); });
}

}  // namespace serin::admin
