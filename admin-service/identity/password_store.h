#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/identity/user_store.h"

// Users' passwords. White space around one is ignored, since pasting often adds it.
namespace serin::admin {

// Refuses a password that is too short or too long.
absl::Status CheckNewPassword(const std::string& password);
std::string HashNewPassword(const std::string& password);

// Also ends the user's sessions, and lifts any lock that wrong guesses have put on them.
absl::Status SavePasswordHash(Write& write, const StoredUser& user, const std::string& hash);

// Empty for a user without a password.
absl::StatusOr<std::string> PasswordHashOf(db::Transaction& tx, const StoredUser& user);

// An empty `hash` matches nothing but takes as long, so that timing does not reveal who exists.
bool IsRightPassword(const std::string& hash, const std::string& password);

}  // namespace serin::admin
