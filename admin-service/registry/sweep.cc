#include "admin-service/registry/sweep.h"

#include "common/base/macros.h"

namespace serin::admin {

absl::Status Sweep(const LockedRegistry& registry, absl::Duration retention, int64_t old_revision) {
  constexpr absl::string_view kOverlays = R"sql(
    DELETE FROM instance_overlays
    WHERE environment_id = $1 AND orphan_time < now() - $2 * interval '1 millisecond'
    RETURNING key)sql";
  constexpr absl::string_view kServices = R"sql(
    DELETE FROM services s
    WHERE environment_id = $1 AND leave_time < now() - $2 * interval '1 millisecond'
      AND NOT EXISTS (SELECT FROM instances WHERE service_id = s.id)
      AND NOT EXISTS (SELECT FROM instance_overlays WHERE service_id = s.id)
    RETURNING key)sql";
  const auto remove = [&](absl::string_view sql, const char* group) -> absl::Status {
    ASSIGN_OR_RETURN(
        const db::Rows rows,
        registry.tx.Query(sql, {registry.environment_id, absl::ToInt64Milliseconds(retention)}));
    for (const db::Row& row : rows) registry.announce({group, row.Text("key")});
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(remove(kOverlays, changelog::kInstanceMetadata));
  RETURN_IF_ERROR(remove(kServices, changelog::kServiceMetadata));
  return changelog::TrimRegistry(registry.tx, registry.environment_id, old_revision);
}

}  // namespace serin::admin
