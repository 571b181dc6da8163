#include "admin-service/identity/bootstrap.h"

#include "absl/strings/str_join.h"

#include "admin-service/identity/password_store.h"
#include "admin-service/identity/token_store.h"
#include "common/base/macros.h"
#include "common/base/runtime/log.h"

namespace serin::admin {

absl::Status InstallBootstrapToken(db::Transaction& tx, const std::string& secret) {
  const ResourceName name{.user = Id("admin"), .token = Id("bootstrap")};
  Write write(tx, Actor{}, "serin-admin --bootstrap_token_file", name.str());
  RETURN_IF_ERROR(LockUsers(write));
  ASSIGN_OR_RETURN(const bool is_new, ClaimBootstrapToken(write, secret));
  if (!is_new) return absl::OkStatus();

  absl::StatusOr<StoredUser> admin = FindUser(tx, name.user);
  if (absl::IsNotFound(admin.status())) admin = InsertUser(write, name.user, v1::User());
  RETURN_IF_ERROR(admin.status());
  admin->user.set_disabled(false);
  RETURN_IF_ERROR(SaveUser(write, *admin).status());
  RETURN_IF_ERROR(
      InsertGrant(write, {{.user = admin->name}, admin->id}, {v1::ROLE_ADMINISTRATOR, Scope{}}));

  ASSIGN_OR_RETURN(const std::vector<std::string> kept,
                   ReplaceToken(write, *admin, {.name = name.token, .secret = secret}));
  if (!kept.empty()) {
    const std::string notice = absl::StrCat(
        "the tokens that the old bootstrap token made still work, and end with the new one: ",
        absl::StrJoin(kept, ", "));
    LOG(WARNING) << notice;
    write.set_clearance({.reason = notice});
  }
  return write.Finish("{}").status();
}

absl::Status InstallBootstrapPassword(db::Transaction& tx, const std::string& password) {
  const ResourceName name{.user = Id("admin")};
  Write write(tx, Actor{}, "serin-admin --bootstrap_password_file", name.str());
  RETURN_IF_ERROR(LockUsers(write));
  const absl::StatusOr<StoredUser> admin = FindUser(tx, name.user);
  if (absl::IsNotFound(admin.status())) return absl::OkStatus();
  RETURN_IF_ERROR(admin.status());
  ASSIGN_OR_RETURN(const std::string hash, PasswordHashOf(tx, *admin));
  if (!hash.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(CheckNewPassword(password));
  RETURN_IF_ERROR(SavePasswordHash(write, *admin, HashNewPassword(password)));
  return write.Finish("{}").status();
}

}  // namespace serin::admin
