#include "admin-service/access/caller_rights.h"

#include "admin-service/access/token_store.h"
#include "common/status/macros.h"

namespace serin::admin {

absl::StatusOr<Rights> RightsOf(const Read& read) {
  ASSIGN_OR_RETURN(const v1::Caller caller, FindCaller(read.tx(), read.actor().token_id));
  return Rights(caller);
}

absl::Status RequirePermission(const Read& read, v1::Permission permission,
                               const ResourceName& name) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  return rights.Require(permission, Scope::Of(name));
}

}  // namespace serin::admin
