#include "admin-service/fleet/keyless_instances.h"

#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<std::vector<v1::Service>> FindServicesWithKeylessInstances(db::Transaction& tx,
                                                                          int64_t environment_id) {
  constexpr absl::string_view kSql = R"sql(
    SELECT service FROM services WHERE id IN (
      SELECT service_id FROM instances
      WHERE environment_id = $1 AND registrant <> '' AND NOT starts_with(registrant, $2)))sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id, kAppRegistrantPrefix}));
  std::vector<v1::Service> services;
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(services.emplace_back(), row.Parse<v1::Service>("service"));
  }
  return services;
}

}  // namespace serin::admin
