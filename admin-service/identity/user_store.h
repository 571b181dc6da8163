#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/access.pb.h"

namespace serin::admin {

struct StoredUser {
  int64_t id;
  Id name;
  v1::User user;
};

absl::StatusOr<StoredUser> FindUser(db::Transaction& tx, const Id& name);
absl::StatusOr<v1::ListUsersResponse> ListUsers(Read& read, const v1::ListUsersRequest& request);

// Serialises changes to users and grants, so that two of them cannot each remove the administrator
// whom the other counted on.
absl::Status LockUsers(Write& write);
// LAST_ADMINISTRATOR if none is left. Call it under LockUsers, after changing users or grants.
absl::Status CheckAnAdministratorRemains(Write& write);

absl::StatusOr<StoredUser> InsertUser(Write& write, const Id& name, const v1::User& user);
// Ends a disabled user's sessions for good.
absl::StatusOr<v1::User> SaveUser(Write& write, const StoredUser& user);
absl::Status RemoveUser(Write& write, int64_t id);

}  // namespace serin::admin
