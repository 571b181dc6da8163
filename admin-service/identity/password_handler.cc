#include "google/protobuf/empty.pb.h"

#include "admin-service/identity/handlers.h"
#include "admin-service/identity/password_authenticator.h"
#include "admin-service/identity/password_store.h"
#include "admin-service/identity/token_store.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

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

}  // namespace

void AddPasswordHandler(Router& router, const PasswordAuthenticator& authenticator) {
  router.Add(SetPassword, authenticator);
}

}  // namespace serin::admin
