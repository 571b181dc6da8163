#include "admin-service/identity/caller_rights.h"

#include "admin-service/identity/role_store.h"
#include "admin-service/identity/token_store.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<Rights> RightsOf(const Read& read) {
  if (!read.actor().nacos_user.empty()) return Rights(v1::Caller());
  ASSIGN_OR_RETURN(const v1::Caller caller, FindCaller(read.tx(), read.actor().token_id));
  return Rights(caller);
}

absl::StatusOr<Rights> RightsOfUser(db::Transaction& tx, int64_t user_id) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT name FROM users WHERE id = $1 AND NOT disabled", {user_id}));
  v1::Caller caller;
  if (!rows.empty()) caller.set_user(UserNamed(rows.front().Text("name")));
  ASSIGN_OR_RETURN(*caller.mutable_roles(), GrantsOf(tx, user_id));
  return Rights(caller);
}

absl::Status RequirePermission(const Read& read, v1::Permission permission,
                               const ResourceName& name) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  return rights.Require(permission, Scope::Of(name));
}

}  // namespace serin::admin
