#include "google/protobuf/empty.pb.h"

#include "admin-service/core/lookup.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/identity/console_session_store.h"
#include "admin-service/identity/handlers.h"
#include "admin-service/identity/token_store.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/model/access/policy.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"
#include "common/model/resource_name.h"
#include "common/secrets/nacos_token.h"

namespace serin::admin {
namespace {

absl::StatusOr<internal::v1::AuthenticateResponse> BearerOf(
    Read& read, const internal::v1::AuthenticateRequest& request) {
  if (request.session_secret().empty()) return FindBearer(read.tx(), request.token_secret());
  ASSIGN_OR_RETURN(const int64_t token_id, FindConsoleSession(read.tx(), request.session_secret()));
  return FindBearer(read.tx(), token_id);
}

absl::StatusOr<internal::v1::AuthenticateResponse> Authenticate(
    Read& read, const internal::v1::AuthenticateRequest& request,
    const NacosAuthenticator& authenticate_nacos_user) {
  if (secrets::IsNacosToken(request.token_secret())) {
    internal::v1::AuthenticateResponse without_roles;
    ASSIGN_OR_RETURN(*without_roles.mutable_identity(),
                     authenticate_nacos_user(read.tx(), request.token_secret()));
    return without_roles;
  }
  ASSIGN_OR_RETURN(internal::v1::AuthenticateResponse bearer, BearerOf(read, request));
  if (request.on_behalf_of().empty()) return bearer;
  ASSIGN_OR_RETURN(const Id name, Id::Parse(IdKind::kUser, request.on_behalf_of()));
  const absl::StatusOr<StoredUser> user = FindUser(read.tx(), name);
  if (absl::IsNotFound(user.status()))
    return Error(reasons::kInvalidField, user.status().message());
  RETURN_IF_ERROR(user.status());
  bearer.mutable_identity()->set_on_behalf_of(user->name.str());
  return bearer;
}

absl::StatusOr<google::protobuf::Empty> SignOut(InternalWrite& write,
                                                const internal::v1::SignOutRequest& request) {
  RETURN_IF_ERROR(EndConsoleSession(write.tx(), request.session_secret()));
  return google::protobuf::Empty();
}

absl::StatusOr<v1::TestPermissionsResponse> TestPermissions(
    Read& read, const v1::TestPermissionsRequest& request) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  ASSIGN_OR_RETURN(const PermissionTarget subject, PermissionTarget::Parse(request.resource()));
  v1::TestPermissionsResponse response;
  for (int number = 1; number <= v1::Permission_MAX; ++number) {
    const auto permission = static_cast<v1::Permission>(number);
    if (rights.Allows(permission, subject.scope, subject.account))
      response.add_permissions(permission);
  }
  return response;
}

absl::StatusOr<v1::Caller> GetCaller(Read& read, const v1::GetCallerRequest& /*request*/) {
  return FindCaller(read.tx(), read.actor().token_id);
}

// A limit beyond the user's roles could not grant anything, but would look as if it did.
absl::StatusOr<std::vector<RoleOnScope>> LimitsWithinGrants(Write& write, const StoredUser& user,
                                                            const ScopedRoles& wanted) {
  RETURN_IF_ERROR(limits::CheckCount("limits on a token", wanted.size(), limits::kLimitsPerToken));
  v1::Caller unlimited;
  unlimited.set_user(user.user.name());
  ASSIGN_OR_RETURN(*unlimited.mutable_roles(), GrantsOf(write.tx(), user.id));
  const Rights rights(unlimited);
  std::vector<RoleOnScope> checked;
  for (const v1::ScopedRole& role : wanted) {
    ASSIGN_OR_RETURN(const RoleOnScope limit, RoleOnScope::From(role.role(), role.scope()));
    if (!rights.Includes(limit.role, limit.scope)) {
      return Error(reasons::kPermissionDenied, "permission denied: a token can do no more than its",
                   " user, and ", user.name.str(), " lacks the ", RoleName(limit.role), " role on ",
                   limit.scope.target());
    }
    checked.push_back(limit);
  }
  return checked;
}

absl::StatusOr<v1::CreateTokenResponse> CreateToken(Write& write,
                                                    const v1::CreateTokenRequest& request) {
  constexpr size_t kSecretBytes = 32;
  ASSIGN_OR_RETURN(const auto parent, ResourceName::Parse(request.parent(), {NameKind::kUser}));
  RETURN_IF_ERROR(LockUsersAsCaller(write));
  ASSIGN_OR_RETURN(const StoredUser user, FindUser(write.tx(), parent.user));
  NewToken token{.secret = "serin_" + crypto::RandomHex(kSecretBytes),
                 .parent_id = write.actor().token_id};
  ASSIGN_OR_RETURN(token.name, Id::Parse(IdKind::kToken, request.token_id()));
  if (token.name == ConsoleToken()) {
    return Error(reasons::kInvalidName,
                 "that name is kept for the console's sessions; choose another");
  }
  ASSIGN_OR_RETURN(token.limits, LimitsWithinGrants(write, user, request.token().limits()));
  token.open_api_rate_limit = request.token().open_api_rate_limit();
  if (request.token().has_expire_time()) {
    token.expire_time = rpc::FromProto(request.token().expire_time());
    ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(write.tx()));
    if (*token.expire_time <= now) {
      return Error(reasons::kInvalidField, "expire_time is in the past");
    }
  }
  write.SetAuditResource({.user = user.name, .token = token.name});
  v1::CreateTokenResponse response;
  ASSIGN_OR_RETURN(*response.mutable_token(), InsertToken(write, user, token));
  response.set_secret(token.secret);
  return response;
}

absl::StatusOr<v1::ListTokensResponse> ListTokens(Read& read,
                                                  const v1::ListTokensRequest& request) {
  if (request.parent() == kEveryUser) return ListTokenPage(read.tx(), std::nullopt, request);
  ASSIGN_OR_RETURN(const auto parent, ResourceName::Parse(request.parent(), {NameKind::kUser}));
  ASSIGN_OR_RETURN(const StoredUser user, FindUser(read.tx(), parent.user));
  return ListTokenPage(read.tx(), user.id, request);
}

absl::StatusOr<google::protobuf::Empty> RevokeToken(Write& write,
                                                    const v1::RevokeTokenRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kToken}));
  ASSIGN_OR_RETURN(const StoredUser user, FindUser(write.tx(), name.user));
  RETURN_IF_ERROR(RevokeStoredToken(write, user, name.token));
  return google::protobuf::Empty();
}

}  // namespace

void AddTokenHandlers(Router& router, const NacosAuthenticator& authenticate_nacos_user) {
  router.Add(Authenticate, authenticate_nacos_user);
  router.AddAll(SignOut, GetCaller, TestPermissions, CreateToken, ListTokens, RevokeToken);
}

}  // namespace serin::admin
