#include "admin-service/policy/visibility.h"

#include "admin-service/core/conventions.h"
#include "admin-service/policy/capture.h"
#include "common/base/error.h"

namespace serin::admin {

absl::Status RequireOnAll(const Rights& rights, v1::Permission permission,
                          const RequestRecord& record) {
  for (const Scope& scope : record.scopes()) {
    if (!rights.Allows(v1::PERMISSION_BROWSE, scope)) {
      // The usual refusal would name the target.
      return Error(reasons::kPermissionDenied, "permission denied: this needs a role on all that ",
                   Describe(record.name), " changes");
    }
    RETURN_IF_ERROR(rights.Require(permission, scope));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::ChangeRequest> ShowRequest(db::Transaction& tx, const RequestRecord& record) {
  v1::ChangeRequest shown = record.request();
  shown.set_name(record.name.str());
  RETURN_IF_ERROR(LoadDiffs(tx, record.stored, shown));
  return shown;
}

}  // namespace serin::admin
