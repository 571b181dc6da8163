#include "google/protobuf/empty.pb.h"

#include "admin-service/identity/caller_rights.h"
#include "admin-service/identity/group_store.h"
#include "admin-service/identity/handlers.h"
#include "admin-service/identity/role_store.h"
#include "admin-service/identity/user_store.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

struct GrantToChange {
  Grantee grantee;
  RoleOnScope role;
};

absl::StatusOr<ResourceName> ParseGrantee(const std::string& text) {
  return ResourceName::Parse(text, {NameKind::kUser, NameKind::kUserGroup});
}

absl::StatusOr<Grantee> FindGrantee(db::Transaction& tx, const ResourceName& name) {
  if (!name.user.empty()) {
    ASSIGN_OR_RETURN(const StoredUser user, FindUser(tx, name.user));
    return Grantee{{.user = user.name}, user.id};
  }
  ASSIGN_OR_RETURN(const StoredGroup group, FindGroup(tx, name.group));
  ASSIGN_OR_RETURN(const ResourceName spelled, ParseGrantee(group.group.name()));
  return Grantee{spelled, group.id};
}

// Without this check, an owner could give themselves the two permissions that owners must lack.
absl::Status CheckMayGive(Write& write, const RoleOnScope& role) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(write));
  if (rights.Includes(role.role, role.scope)) return absl::OkStatus();
  return Error(reasons::kPermissionDenied, "permission denied for ", write.actor().user,
               ": only somebody who has the ", RoleName(role.role), " role on ",
               role.scope.target(), " can grant it, such as an administrator");
}

absl::StatusOr<GrantToChange> LockGrant(Write& write, const v1::Grant& grant) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseGrantee(grant.grantee()));
  ASSIGN_OR_RETURN(const RoleOnScope role, RoleOnScope::From(grant.role(), grant.scope()));
  if (role.role == v1::ROLE_ADMINISTRATOR) {
    RETURN_IF_ERROR(RequirePermission(write, v1::PERMISSION_ADMINISTER, {}));
  }
  RETURN_IF_ERROR(LockUsers(write));
  ASSIGN_OR_RETURN(const Grantee grantee, FindGrantee(write.tx(), name));
  return GrantToChange{grantee, role};
}

absl::StatusOr<v1::Grant> GrantRole(Write& write, const v1::GrantRoleRequest& request) {
  ASSIGN_OR_RETURN(const GrantToChange change, LockGrant(write, request.grant()));
  RETURN_IF_ERROR(CheckMayGive(write, change.role));
  RETURN_IF_ERROR(InsertGrant(write, change.grantee, change.role));
  v1::Grant grant;
  grant.set_grantee(change.grantee.name.str());
  grant.set_role(change.role.role);
  grant.set_scope(change.role.scope.str());
  return grant;
}

absl::StatusOr<google::protobuf::Empty> RevokeRole(Write& write,
                                                   const v1::RevokeRoleRequest& request) {
  ASSIGN_OR_RETURN(const GrantToChange change, LockGrant(write, request.grant()));
  ASSIGN_OR_RETURN(const bool removed, RemoveGrant(write, change.grantee, change.role));
  if (!removed) {
    return Error(reasons::kNotFound, change.grantee.name.target(), " has no grant of the ",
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
    ASSIGN_OR_RETURN(only, ParseGrantee(request.grantee()));
  }
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  return ListGrantPage(read.tx(), request, [&](const ResourceName& grantee, const Scope& scope) {
    return within.Covers(scope) && (request.grantee().empty() || only == grantee) &&
           rights.Allows(v1::PERMISSION_MANAGE, scope);
  });
}

}  // namespace

void AddGrantHandlers(Router& router) { router.AddAll(GrantRole, RevokeRole, ListGrants); }

}  // namespace serin::admin
