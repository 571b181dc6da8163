#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/access/role_store.h"
#include "admin-service/access/user_store.h"
#include "serin/internal/v1/portal.pb.h"

namespace serin::admin {

struct NewToken {
  Id name;
  std::string secret;
  std::vector<RoleOnScope> limits;
  std::optional<absl::Time> expire_time;
  int open_api_rate_limit = 0;
};

absl::StatusOr<v1::Token> InsertToken(Write& write, const StoredUser& user, const NewToken& token);
// Gives the token of this name, unless it has been revoked, all but the limits of `token`.
absl::Status SaveToken(Write& write, const StoredUser& user, const NewToken& token);
absl::Status RevokeStoredToken(Write& write, const StoredUser& user, const Id& token);
absl::StatusOr<v1::ListTokensResponse> ListTokenPage(db::Transaction& tx, const StoredUser& user,
                                                     const v1::ListTokensRequest& request);

// Both are UNAUTHENTICATED, with the cause, unless the token is in force.
absl::StatusOr<internal::v1::AuthenticateResponse> FindBearer(db::Transaction& tx,
                                                              const std::string& secret);
absl::StatusOr<internal::v1::AuthenticateResponse> FindBearer(db::Transaction& tx,
                                                              int64_t token_id);
absl::StatusOr<v1::Caller> FindCaller(db::Transaction& tx, int64_t token_id);

// Whether this is the first time that the database has been given this bootstrap token.
absl::StatusOr<bool> ClaimBootstrapToken(Write& write, const std::string& secret);

}  // namespace serin::admin
