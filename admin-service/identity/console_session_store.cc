#include "admin-service/identity/console_session_store.h"

#include "admin-service/identity/token_store.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {

Id ConsoleToken() { return Id("console"); }

absl::StatusOr<std::string> BeginConsoleSession(Write& write, const StoredUser& user) {
  constexpr size_t kSecretBytes = 32;
  constexpr absl::string_view kSql = R"sql(
    WITH expired AS (DELETE FROM console_sessions WHERE expire_time < now())
    INSERT INTO console_sessions
    SELECT $1, id, now() + interval '12 hours' FROM tokens
    WHERE user_id = $2 AND name_key = $3 AND revoke_time IS NULL)sql";
  const absl::Status made =
      InsertToken(write, user, {.name = ConsoleToken(), .secret = crypto::RandomHex(kSecretBytes)})
          .status();
  if (!absl::IsAlreadyExists(made)) RETURN_IF_ERROR(made);
  std::string secret = crypto::RandomHex(kSecretBytes);
  RETURN_IF_ERROR(
      write.tx().Execute(kSql, {db::Bytes{crypto::Sha256(secret)}, user.id, ConsoleToken().key()}));
  return secret;
}

absl::Status EndConsoleSession(db::Transaction& tx, const std::string& secret) {
  return tx.Execute("DELETE FROM console_sessions WHERE secret_sha256 = $1",
                    {db::Bytes{crypto::Sha256(secret)}});
}

absl::Status EndConsoleSessionsOf(Write& write, const StoredUser& user) {
  return write.tx().Execute(
      "DELETE FROM console_sessions WHERE token_id IN (SELECT id FROM tokens WHERE user_id = $1)",
      {user.id});
}

absl::StatusOr<int64_t> FindConsoleSession(db::Transaction& tx, const std::string& secret) {
  constexpr absl::string_view kSql =
      "SELECT token_id FROM console_sessions WHERE secret_sha256 = $1 AND expire_time > now()";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {db::Bytes{crypto::Sha256(secret)}}));
  if (rows.empty()) return Error(reasons::kUnauthenticated, "the session has ended; sign in again");
  return rows.front().Int("token_id");
}

}  // namespace serin::admin
