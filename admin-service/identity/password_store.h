#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/identity/user_store.h"

// White space around a password does not count, since it comes along when one is pasted.
namespace serin::admin {

// Refuses one that is too short or too long.
absl::Status CheckNewPassword(const std::string& password);
std::string HashNewPassword(const std::string& password);

// Also ends the user's sessions, and lifts any lock that wrong guesses have put on them.
absl::Status SavePasswordHash(Write& write, const StoredUser& user, const std::string& hash);

// Empty for a user who has none.
absl::StatusOr<std::string> PasswordHashOf(db::Transaction& tx, const StoredUser& user);

// Takes as long for an empty `hash`, which nothing matches, so that time tells nobody who exists.
bool IsRightPassword(const std::string& hash, const std::string& password);

}  // namespace serin::admin
