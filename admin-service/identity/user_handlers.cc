#include "google/protobuf/empty.pb.h"

#include "admin-service/core/conventions.h"
#include "admin-service/identity/handlers.h"
#include "admin-service/identity/password_authenticator.h"
#include "admin-service/identity/password_store.h"
#include "admin-service/identity/token_store.h"
#include "admin-service/identity/user_store.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::User> CreateUser(Write& write, const v1::CreateUserRequest& request) {
  ASSIGN_OR_RETURN(const Id name, Id::Parse(IdKind::kUser, request.user_id()));
  RETURN_IF_ERROR(CheckTextFields(request.user()));
  write.SetAuditResource({.user = name});
  ASSIGN_OR_RETURN(const StoredUser created, InsertUser(write, name, request.user()));
  return created.user;
}

absl::StatusOr<v1::User> GetUser(Read& read, const v1::GetUserRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kUser}));
  ASSIGN_OR_RETURN(const StoredUser stored, FindUser(read.tx(), name.user));
  return stored.user;
}

absl::StatusOr<StoredUser> LockUser(Write& write, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kUser}));
  write.SetAuditResource(name);
  RETURN_IF_ERROR(LockUsers(write));
  return FindUser(write.tx(), name.user);
}

absl::StatusOr<v1::User> UpdateUser(Write& write, const v1::UpdateUserRequest& request) {
  ASSIGN_OR_RETURN(StoredUser stored, LockUser(write, request.user().name()));
  RETURN_IF_ERROR(CheckEtag(request.user().etag(), stored.user.etag(), "the user"));
  RETURN_IF_ERROR(ApplyUpdate(request.update_mask(), request.user(),
                              {"display_name", "email", "disabled"}, stored.user));
  ASSIGN_OR_RETURN(v1::User updated, SaveUser(write, stored));
  RETURN_IF_ERROR(CheckAnAdministratorRemains(write));
  return updated;
}

// A token or a session alone must not be enough, or whoever stole one would keep a way in after it
// has ended. The bootstrap token is how an operator who has lost the password gets back in.
absl::StatusOr<bool> NeedsCurrentPassword(const Read& read, const StoredUser& user) {
  if (user.id != read.actor().user_id) return false;
  ASSIGN_OR_RETURN(const bool is_bootstrap, IsBootstrapToken(read.tx(), read.actor().token_id));
  return !is_bootstrap;
}

absl::StatusOr<google::protobuf::Empty> SetPassword(Write& write,
                                                    const v1::SetPasswordRequest& request,
                                                    const PasswordAuthenticator& authenticator) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kUser}));
  write.SetAuditResource(name);
  ASSIGN_OR_RETURN(const StoredUser user, FindUser(write.tx(), name.user));
  RETURN_IF_ERROR(CheckNewPassword(request.password()));
  ASSIGN_OR_RETURN(const std::string old_hash, PasswordHashOf(write.tx(), user));
  ASSIGN_OR_RETURN(const bool needs_current, NeedsCurrentPassword(write, user));
  if (needs_current) {
    if (old_hash.empty()) {
      return Error(reasons::kPermissionDenied, "permission denied for ", user.name.str(),
                   ": a token cannot set its own user's first password; ask another user who is an",
                   " administrator to set it");
    }
    const auto check = [&authenticator, actor = write.actor(), old_hash,
                        given = request.current_password()] {
      return authenticator.CheckCurrentPassword(actor, old_hash, given);
    };
    ASSIGN_OR_RETURN(const absl::Status* verdict,
                     write.tx().CallOutside<absl::Status>(old_hash, check));
    RETURN_IF_ERROR(*verdict);
  }
  // Before the lock, so that nobody waits for a hash.
  const std::string new_hash = HashNewPassword(request.password());

  RETURN_IF_ERROR(LockUsersAsCaller(write));
  ASSIGN_OR_RETURN(const std::string hash_now, PasswordHashOf(write.tx(), user));
  if (needs_current && hash_now != old_hash) {
    return Error(reasons::kWrongPassword, "the password has been changed meanwhile");
  }
  RETURN_IF_ERROR(SavePasswordHash(write, user, new_hash));
  return google::protobuf::Empty();
}

absl::StatusOr<google::protobuf::Empty> DeleteUser(Write& write,
                                                   const v1::DeleteUserRequest& request) {
  ASSIGN_OR_RETURN(const StoredUser stored, LockUser(write, request.name()));
  RETURN_IF_ERROR(RevokeTokensOf(write, stored));
  RETURN_IF_ERROR(RemoveUser(write, stored.id));
  RETURN_IF_ERROR(CheckAnAdministratorRemains(write));
  return google::protobuf::Empty();
}

}  // namespace

void AddUserHandlers(Router& router, const PasswordAuthenticator& authenticator) {
  router.AddAll(CreateUser, GetUser, ListUsers, UpdateUser, DeleteUser);
  router.Add(SetPassword, authenticator);
}

}  // namespace serin::admin
