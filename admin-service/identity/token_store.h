#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/identity/role_store.h"
#include "admin-service/identity/user_store.h"
#include "serin/internal/v1/portal.pb.h"

namespace serin::admin {

struct NewToken {
  Id name;
  std::string secret;
  std::vector<RoleOnScope> limits;
  std::optional<absl::Time> expire_time;
  int open_api_rate_limit = 0;
  // The new token is revoked with its parent, and expires no later.
  std::optional<int64_t> parent_id;
};

absl::StatusOr<v1::Token> InsertToken(Write& write, const StoredUser& user, const NewToken& token);
// Updates the secret, expiry and rate limit of the unrevoked token of this name. Its limits stay.
absl::Status SaveToken(Write& write, const StoredUser& user, const NewToken& token);
// Inserts `token` and revokes the earlier token of its name, if any. That one's children become
// children of `token`, and their names are returned.
absl::StatusOr<std::vector<std::string>> ReplaceToken(Write& write, const StoredUser& user,
                                                      const NewToken& token);

// Revoking a token also revokes its descendants, whoever owns them, and gives each an audit row.
absl::Status RevokeStoredToken(Write& write, const StoredUser& user, const Id& token);
absl::Status RevokeTokensOf(Write& write, const StoredUser& user);

// Without `user_id`, lists every user's tokens.
absl::StatusOr<v1::ListTokensResponse> ListTokenPage(db::Transaction& tx,
                                                     std::optional<int64_t> user_id,
                                                     const v1::ListTokensRequest& request);

// A token's user, with their roles. UNAUTHENTICATED, with the cause, unless the token is in force.
absl::StatusOr<internal::v1::AuthenticateResponse> FindBearer(db::Transaction& tx,
                                                              const std::string& secret);
absl::StatusOr<internal::v1::AuthenticateResponse> FindBearer(db::Transaction& tx,
                                                              int64_t token_id);
absl::StatusOr<v1::Caller> FindCaller(db::Transaction& tx, int64_t token_id);

// LockUsers for a call that makes a credential. UNAUTHENTICATED if the caller's token has been
// revoked since the portal checked it.
absl::Status LockUsersAsCaller(Write& write);

// Whether this is the first time that the database has been given this bootstrap token.
absl::StatusOr<bool> ClaimBootstrapToken(Write& write, const std::string& secret);
// Whether the token's secret came from --bootstrap_token_file, whatever its name.
absl::StatusOr<bool> IsBootstrapToken(db::Transaction& tx, int64_t token_id);

}  // namespace serin::admin
