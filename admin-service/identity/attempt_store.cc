#include "admin-service/identity/attempt_store.h"

#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::Status ChargeAttempt(db::Transaction& tx, const Id& user, const std::string& source) {
  // The limit for one source is much lower, so that a stranger cannot easily lock a user out.
  constexpr int kMostFromOneSource = 5;
  constexpr int kMostFromAll = 100;
  constexpr absl::string_view kCount = R"sql(
    SELECT count(*) FILTER (WHERE address = $2) AS from_source, count(*) AS from_all
    FROM sign_in_attempts WHERE user_sha256 = $1)sql";
  RETURN_IF_ERROR(tx.ExecuteScript(R"sql(
    SELECT pg_advisory_xact_lock(hashtext('serin sign-in'));
    DELETE FROM sign_in_attempts WHERE create_time < now() - interval '15 minutes')sql"));
  const std::string user_sha256 = crypto::Sha256(user.key());
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kCount, {db::Bytes{user_sha256}, source}));
  const db::Row& failed = rows.at(0);
  if (failed.Int("from_source") >= kMostFromOneSource || failed.Int("from_all") >= kMostFromAll) {
    return Error(reasons::kTooManyAttempts,
                 "too many attempts have failed; try again in 15 minutes, or have an administrator "
                 "set a new password");
  }
  return tx.Execute("INSERT INTO sign_in_attempts (user_sha256, address) VALUES ($1, $2)",
                    {db::Bytes{user_sha256}, source});
}

absl::Status ForgetAttempts(db::Transaction& tx, const Id& user) {
  return tx.Execute("DELETE FROM sign_in_attempts WHERE user_sha256 = $1",
                    {db::Bytes{crypto::Sha256(user.key())}});
}

absl::Status ForgetAttemptsFrom(db::Transaction& tx, const Id& user, const std::string& source) {
  return tx.Execute("DELETE FROM sign_in_attempts WHERE user_sha256 = $1 AND address = $2",
                    {db::Bytes{crypto::Sha256(user.key())}, source});
}

}  // namespace serin::admin
