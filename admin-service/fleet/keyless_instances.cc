#include "admin-service/fleet/keyless_instances.h"

#include "admin-service/core/lookup.h"

namespace serin::admin {

absl::StatusOr<std::vector<v1::Service>> FindServicesWithKeylessInstances(db::Transaction& tx,
                                                                          int64_t environment_id) {
  constexpr absl::string_view kSql = R"sql(
    SELECT service FROM services WHERE id IN (
      SELECT service_id FROM instances
      WHERE environment_id = $1 AND registrant <> '' AND NOT starts_with(registrant, $2)))sql";
  return QueryEach<v1::Service>(
      tx, kSql, {environment_id, kAppRegistrantPrefix},
      [](const db::Row& row) { return row.Parse<v1::Service>("service"); });
}

}  // namespace serin::admin
