#include "admin-service/identity/password_store.h"

#include <semaphore>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"

#include "admin-service/identity/attempt_store.h"
#include "admin-service/identity/console_session_store.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

// Bounds the memory that hashing takes.
template <typename Work>
auto WithHashingSlot(const Work& work) {
  static std::counting_semaphore<> slots(2);
  slots.acquire();
  const absl::Cleanup release = [] { slots.release(); };
  return work();
}

}  // namespace

absl::Status CheckNewPassword(const std::string& password) {
  const absl::string_view bare = absl::StripAsciiWhitespace(password);
  RETURN_IF_ERROR(limits::CheckLength("the password", bare, limits::kPasswordBytes));
  if (bare.size() < limits::kShortestPasswordBytes) {
    return Error(reasons::kInvalidField, "a password needs at least ",
                 limits::kShortestPasswordBytes, " characters");
  }
  return absl::OkStatus();
}

std::string HashNewPassword(const std::string& password) {
  return WithHashingSlot(
      [&] { return crypto::HashPassword(absl::StripAsciiWhitespace(password)); });
}

absl::Status SavePasswordHash(Write& write, const StoredUser& user, const std::string& hash) {
  RETURN_IF_ERROR(
      write.tx().Execute("UPDATE users SET password_hash = $2 WHERE id = $1", {user.id, hash}));
  RETURN_IF_ERROR(ForgetAttempts(write.tx(), user.name));
  return EndConsoleSessionsOf(write, user);
}

absl::StatusOr<std::string> PasswordHashOf(db::Transaction& tx, const StoredUser& user) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT password_hash FROM users WHERE id = $1", {user.id}));
  return rows.empty() ? "" : rows.front().Text("password_hash");
}

bool IsRightPassword(const std::string& hash, const std::string& password) {
  const absl::string_view bare = absl::StripAsciiWhitespace(password);
  return WithHashingSlot([&] {
    if (!hash.empty()) return crypto::MatchesPassword(hash, bare);
    crypto::HashPassword(bare);
    return false;
  });
}

}  // namespace serin::admin
