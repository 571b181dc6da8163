#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/identity/user_store.h"

namespace serin::admin {

// The name of the token that all of a user's sessions act with.
Id ConsoleToken();

// Returns the session's secret.
absl::StatusOr<std::string> BeginConsoleSession(Write& write, const StoredUser& user);
absl::Status EndConsoleSession(db::Transaction& tx, const std::string& secret);
absl::Status EndConsoleSessionsOf(Write& write, const StoredUser& user);

// The id of the token that the session acts with. UNAUTHENTICATED once the session has ended.
absl::StatusOr<int64_t> FindConsoleSession(db::Transaction& tx, const std::string& secret);

}  // namespace serin::admin
