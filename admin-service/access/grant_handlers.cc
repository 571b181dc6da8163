#include "google/protobuf/empty.pb.h"

#include "admin-service/access/caller_rights.h"
#include "admin-service/access/handlers.h"
#include "admin-service/access/role_store.h"
#include "admin-service/access/user_store.h"
#include "common/status/error.h"

namespace serin::admin {
namespace {

struct GrantToChange {
  StoredUser grantee;
  RoleOnScope role;
};

absl::StatusOr<GrantToChange> LockGrant(Write& write, const v1::Grant& grant) {
  ASSIGN_OR_RETURN(const auto grantee, ResourceName::Parse(grant.grantee(), {NameKind::kUser}));
  ASSIGN_OR_RETURN(const RoleOnScope role, RoleOnScope::From(grant.role(), grant.scope()));
  if (role.role == v1::ROLE_ADMINISTRATOR) {
    RETURN_IF_ERROR(RequirePermission(write, v1::PERMISSION_ADMINISTER, {}));
  }
  RETURN_IF_ERROR(LockUsers(write));
  ASSIGN_OR_RETURN(const StoredUser user, FindUser(write.tx(), grantee.user));
  return GrantToChange{user, role};
}

absl::StatusOr<v1::Grant> GrantRole(Write& write, const v1::GrantRoleRequest& request) {
  ASSIGN_OR_RETURN(const GrantToChange change, LockGrant(write, request.grant()));
  RETURN_IF_ERROR(InsertGrant(write, change.grantee.id, change.role));
  v1::Grant grant;
  grant.set_grantee(change.grantee.user.name());
  grant.set_role(change.role.role);
  grant.set_scope(change.role.scope.str());
  return grant;
}

absl::StatusOr<google::protobuf::Empty> RevokeRole(Write& write,
                                                   const v1::RevokeRoleRequest& request) {
  ASSIGN_OR_RETURN(const GrantToChange change, LockGrant(write, request.grant()));
  ASSIGN_OR_RETURN(const bool removed, RemoveGrant(write, change.grantee.id, change.role));
  if (!removed) {
    return Error(reasons::kNotFound, change.grantee.name.str(), " has no grant of the ",
                 RoleName(change.role.role), " role on exactly ", change.role.scope.target());
  }
  RETURN_IF_ERROR(CheckAnAdministratorRemains(write));
  return google::protobuf::Empty();
}

absl::StatusOr<v1::ListGrantsResponse> ListGrants(Read& read,
                                                  const v1::ListGrantsRequest& request) {
  ASSIGN_OR_RETURN(const Scope within, Scope::Parse(request.scope()));
  ResourceName only;
  if (!request.grantee().empty()) {
    ASSIGN_OR_RETURN(only, ResourceName::Parse(request.grantee(), {NameKind::kUser}));
  }
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  return ListGrantPage(read.tx(), request, [&](const Id& grantee, const Scope& scope) {
    return within.Covers(scope) && (only.user.empty() || only.user == grantee) &&
           rights.Allows(v1::PERMISSION_MANAGE, scope);
  });
}

}  // namespace

void AddGrantHandlers(Router& router) {
  router.Add(GrantRole);
  router.Add(RevokeRole);
  router.Add(ListGrants);
}

}  // namespace serin::admin
