#include "admin-service/config/releases/open_api_waiver.h"

#include <utility>

#include "admin-service/core/lookup.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<bool> IsWaivedForOpenApi(const Read& read, const ResourceName& name) {
  if (!read.actor().via_open_api) return false;
  return ReturnsAnyRow(read.tx(),
                       "SELECT true FROM apps WHERE name_key = $1 AND NOT guard_open_api",
                       {name.app.key()});
}

ReleaseGuard WaivedForOpenApi(ReleaseGuard guard) {
  return [guard = std::move(guard)](Write& write, const GuardInput& input) -> absl::Status {
    ASSIGN_OR_RETURN(const bool is_waived, IsWaivedForOpenApi(write, input.ns.name));
    return is_waived ? absl::OkStatus() : guard(write, input);
  };
}

}  // namespace serin::admin
