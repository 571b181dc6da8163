#include "admin-service/access/doorman.h"

#include <optional>

#include "admin-service/access/console_session_store.h"
#include "admin-service/access/password_store.h"
#include "common/crypto/crypto.h"
#include "common/model/limits.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::admin {
namespace {

constexpr const char* kSignInMethod = "console.SignIn";
// In 15 minutes. The first is the least, so that a stranger does not easily lock a user out.
constexpr int kAttemptsOfUserAtAddress = 5;
constexpr int kAttemptsOfAddress = 50;
constexpr int kAttemptsOfUser = 100;

// Counts the attempt as failed before it is checked, so that many at once get no more tries.
absl::Status ChargeAttempt(db::Transaction& tx, const std::string& user_sha256,
                           const std::string& address) {
  constexpr absl::string_view kCount = R"sql(
    SELECT count(*) FILTER (WHERE user_sha256 = $1 AND address = $2) AS of_both,
      count(*) FILTER (WHERE address = $2) AS of_address,
      count(*) FILTER (WHERE user_sha256 = $1) AS of_user
    FROM sign_in_attempts WHERE user_sha256 = $1 OR address = $2)sql";
  RETURN_IF_ERROR(tx.ExecuteScript(R"sql(
    SELECT pg_advisory_xact_lock(hashtext('serin sign-in'));
    DELETE FROM sign_in_attempts WHERE create_time < now() - interval '15 minutes')sql"));
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kCount, {db::Bytes{user_sha256}, address}));
  const db::Row& failed = rows.at(0);
  if (failed.Int("of_both") >= kAttemptsOfUserAtAddress ||
      failed.Int("of_address") >= kAttemptsOfAddress || failed.Int("of_user") >= kAttemptsOfUser) {
    return Error(reasons::kTooManyAttempts,
                 "too many attempts have failed; try again in 15 minutes");
  }
  return tx.Execute("INSERT INTO sign_in_attempts (user_sha256, address) VALUES ($1, $2)",
                    {db::Bytes{user_sha256}, address});
}

absl::Status WrongUserOrPassword() {
  return Error(reasons::kUnauthenticated, "the user name or the password is wrong");
}

struct Applicant {
  std::optional<StoredUser> user;
  // Empty if they cannot sign in.
  std::string hash;
};

absl::StatusOr<Applicant> FindApplicant(db::Transaction& tx, const Id& name) {
  const absl::StatusOr<StoredUser> user = FindUser(tx, name);
  if (absl::IsNotFound(user.status())) return Applicant();
  RETURN_IF_ERROR(user.status());
  ASSIGN_OR_RETURN(const std::string hash, PasswordHashOf(tx, *user));
  return Applicant{*user, user->user.disabled() ? "" : hash};
}

}  // namespace

absl::StatusOr<internal::v1::SignInResponse> Doorman::SignIn(
    const internal::v1::SignInRequest& request, absl::Time deadline) {
  const absl::StatusOr<Id> name = Id::Parse(IdKind::kUser, request.user());
  if (!name.ok() || request.password().size() > 2 * limits::kPasswordBytes)
    return WrongUserOrPassword();
  const std::string user_sha256 = crypto::Sha256(name->key());

  Applicant applicant;
  const auto charge = [&](db::Transaction& tx) -> absl::Status {
    RETURN_IF_ERROR(ChargeAttempt(tx, user_sha256, request.address()));
    ASSIGN_OR_RETURN(applicant, FindApplicant(tx, *name));
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(pool_.Transact(db::Access::kWrite, deadline, charge));
  const bool is_right = IsRightPassword(applicant.hash, request.password());
  if (!applicant.user) return WrongUserOrPassword();

  const StoredUser& user = *applicant.user;
  const Actor actor{.user_id = user.id, .user = user.name.str()};
  internal::v1::SignInResponse response;
  const auto conclude = [&](db::Transaction& tx) -> absl::Status {
    Write write(tx, actor, kSignInMethod, user.user.name());
    // A new password that was set meanwhile ends this session too.
    RETURN_IF_ERROR(LockUsers(write));
    ASSIGN_OR_RETURN(const Applicant now, FindApplicant(tx, *name));
    if (!is_right || now.hash != applicant.hash) {
      return AppendToAudit(tx, IdentityOf(actor),
                           {.kind = v1::AuditEvent::KIND_REFUSAL,
                            .method = kSignInMethod,
                            .resource = user.user.name(),
                            .message = "from " + request.address()},
                           "{}");
    }
    RETURN_IF_ERROR(
        tx.Execute("DELETE FROM sign_in_attempts WHERE user_sha256 = $1 AND address = $2",
                   {db::Bytes{user_sha256}, request.address()}));
    ASSIGN_OR_RETURN(*response.mutable_session_secret(), BeginConsoleSession(write, user));
    write.set_warrant({.reason = "from " + request.address()});
    return write.Finish("{}").status();
  };
  RETURN_IF_ERROR(pool_.Transact(db::Access::kWrite, deadline, conclude));
  if (response.session_secret().empty()) return WrongUserOrPassword();
  return response;
}

}  // namespace serin::admin
