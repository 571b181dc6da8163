#include "google/protobuf/empty.pb.h"

#include "admin-service/core/conventions.h"
#include "admin-service/identity/handlers.h"
#include "admin-service/identity/token_store.h"
#include "admin-service/identity/user_store.h"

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

absl::StatusOr<google::protobuf::Empty> DeleteUser(Write& write,
                                                   const v1::DeleteUserRequest& request) {
  ASSIGN_OR_RETURN(const StoredUser stored, LockUser(write, request.name()));
  RETURN_IF_ERROR(RevokeTokensOf(write, stored));
  RETURN_IF_ERROR(RemoveUser(write, stored.id));
  RETURN_IF_ERROR(CheckAnAdministratorRemains(write));
  return google::protobuf::Empty();
}

}  // namespace

void AddUserHandlers(Router& router) {
  router.Add(CreateUser);
  router.Add(GetUser);
  router.Add(ListUsers);
  router.Add(UpdateUser);
  router.Add(DeleteUser);
}

}  // namespace serin::admin
