#include "admin-service/access/bootstrap.h"

#include "admin-service/access/password_store.h"
#include "admin-service/access/token_store.h"
#include "common/status/macros.h"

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

  const absl::Status revoked = RevokeStoredToken(write, *admin, name.token);
  if (!absl::IsNotFound(revoked)) RETURN_IF_ERROR(revoked);
  RETURN_IF_ERROR(InsertToken(write, *admin, {.name = name.token, .secret = secret}).status());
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
  RETURN_IF_ERROR(SavePassword(write, *admin, password));
  return write.Finish("{}").status();
}

}  // namespace serin::admin
