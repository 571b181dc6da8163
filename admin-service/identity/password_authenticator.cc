#include "admin-service/identity/password_authenticator.h"

#include <optional>

#include "absl/time/clock.h"

#include "admin-service/identity/attempt_store.h"
#include "admin-service/identity/console_session_store.h"
#include "admin-service/identity/password_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/access/network.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

constexpr const char* kSignInMethod = "console.SignIn";
constexpr const char* kSetPasswordMethod = "serin.v1.AccessService.SetPassword";

absl::Status WrongUserOrPassword() {
  return Error(reasons::kUnauthenticated, "the user name or the password is wrong");
}

struct Account {
  std::optional<StoredUser> user;
  // Empty if they cannot sign in.
  std::string hash;
};

absl::StatusOr<Account> FindAccount(db::Transaction& tx, const Id& name) {
  const absl::StatusOr<StoredUser> user = FindUser(tx, name);
  if (absl::IsNotFound(user.status())) return Account();
  RETURN_IF_ERROR(user.status());
  ASSIGN_OR_RETURN(const std::string hash, PasswordHashOf(tx, *user));
  return Account{*user, user->user.disabled() ? "" : hash};
}

}  // namespace

absl::StatusOr<internal::v1::SignInResponse> PasswordAuthenticator::SignIn(
    const internal::v1::SignInRequest& request, absl::Time deadline) {
  const absl::StatusOr<Id> name = Id::Parse(IdKind::kUser, request.user());
  if (!name.ok() || request.password().size() > 2 * limits::kPasswordBytes)
    return WrongUserOrPassword();
  const std::string source = NetworkOf(request.address());

  Account account;
  const auto charge = [&](db::Transaction& tx) -> absl::Status {
    RETURN_IF_ERROR(ChargeAttempt(tx, *name, source));
    ASSIGN_OR_RETURN(account, FindAccount(tx, *name));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(attempts_pool_.Transact(db::Access::kWrite, deadline, charge));
  const bool is_right = IsRightPassword(account.hash, request.password());
  if (!account.user) return WrongUserOrPassword();

  const StoredUser& user = *account.user;
  const Actor actor{.user_id = user.id, .user = user.name.str()};
  internal::v1::SignInResponse response;
  const auto conclude = [&](db::Transaction& tx) -> absl::Status {
    Write write(tx, actor, kSignInMethod, user.user.name());
    // A new password that was set meanwhile ends this session too.
    RETURN_IF_ERROR(LockUsers(write));
    ASSIGN_OR_RETURN(const Account now, FindAccount(tx, *name));
    if (!is_right || now.hash != account.hash) {
      return AppendToAudit(tx, IdentityOf(actor),
                           {.kind = v1::AuditEvent::KIND_REFUSAL,
                            .method = kSignInMethod,
                            .resource = user.user.name(),
                            .message = "from " + request.address()},
                           "{}");
    }
    RETURN_IF_ERROR(ForgetAttemptsFrom(tx, *name, source));
    ASSIGN_OR_RETURN(*response.mutable_session_secret(), BeginConsoleSession(write, user));
    write.set_clearance({.reason = "from " + request.address()});
    return write.Finish("{}").status();
  };
  RETURN_IF_ERROR(pool_.Transact(db::Access::kWrite, deadline, conclude));
  if (response.session_secret().empty()) return WrongUserOrPassword();
  return response;
}

absl::Status PasswordAuthenticator::CheckCurrentPassword(const Actor& actor,
                                                         const std::string& hash,
                                                         const std::string& password) const {
  // One source for all of a user's tokens and sessions, since each of them can make more.
  constexpr const char* kSource = "current_password";
  if (password.empty()) {
    return Error(reasons::kWrongPassword, "changing your own password takes the current one");
  }
  const auto transact = [this](db::Work work) {
    return attempts_pool_.Transact(db::Access::kWrite, absl::Now() + absl::Seconds(5), work);
  };
  RETURN_IF_ERROR(
      transact([&](db::Transaction& tx) { return ChargeAttempt(tx, Id(actor.user), kSource); }));
  if (IsRightPassword(hash, password)) return absl::OkStatus();
  const AuditRow refusal{.kind = v1::AuditEvent::KIND_REFUSAL,
                         .method = kSetPasswordMethod,
                         .resource = UserNamed(actor.user),
                         .message = "the current password is wrong"};
  RETURN_IF_ERROR(transact(
      [&](db::Transaction& tx) { return AppendToAudit(tx, IdentityOf(actor), refusal, "{}"); }));
  return Error(reasons::kWrongPassword, refusal.message);
}

}  // namespace serin::admin
