#include "admin-service/access/token_store.h"

#include "admin-service/calls/lookup.h"
#include "admin-service/calls/paging.h"
#include "common/crypto/crypto.h"
#include "common/status/error.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectBearer = R"sql(
  SELECT t.*, t.expire_time <= now() AS expired, u.name AS user_name, u.disabled
  FROM tokens t JOIN users u ON u.id = t.user_id )sql";

absl::StatusOr<v1::Token> TokenIn(db::Transaction& tx, const Id& user, const db::Row& row) {
  v1::Token token;
  token.set_name(ResourceName{.user = user, .token = Id(row.Text("name"))}.str());
  token.set_open_api_rate_limit(static_cast<int>(row.Int("open_api_rate_limit")));
  token.set_limited(row.Bool("limited"));
  *token.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  if (!row.IsNull("expire_time")) {
    *token.mutable_expire_time() = ToTimestamp(row.Time("expire_time"));
  }
  if (token.limited()) {
    ASSIGN_OR_RETURN(*token.mutable_limits(), LimitsOf(tx, row.Int("id")));
  }
  return token;
}

absl::StatusOr<internal::v1::AuthenticateResponse> BearerIn(db::Transaction& tx,
                                                            const db::Rows& rows) {
  const auto refuse = [](absl::string_view why) { return Error(reasons::kUnauthenticated, why); };
  if (rows.empty()) return refuse("the token is not known");
  const db::Row& row = rows.front();
  if (!row.IsNull("revoke_time")) return refuse("the token has been revoked");
  if (row.Bool("expired")) return refuse("the token has expired");
  if (row.Bool("disabled")) return refuse("the token's user is disabled");

  const Id user(row.Text("user_name"));
  internal::v1::AuthenticateResponse bearer;
  internal::v1::Identity& identity = *bearer.mutable_identity();
  identity.set_user_id(row.Int("user_id"));
  identity.set_user(user.str());
  identity.set_token_id(row.Int("id"));
  identity.set_token(row.Text("name"));
  v1::Caller& caller = *bearer.mutable_caller();
  caller.set_user(ResourceName{.user = user}.str());
  ASSIGN_OR_RETURN(*caller.mutable_token(), TokenIn(tx, user, row));
  ASSIGN_OR_RETURN(*caller.mutable_roles(), GrantsOf(tx, identity.user_id()));
  return bearer;
}

}  // namespace

// A secret is 256 random bits, so a fast hash without a salt is enough, and can be looked up.
absl::StatusOr<v1::Token> InsertToken(Write& write, const StoredUser& user, const NewToken& token) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO tokens (user_id, name, name_key, secret_sha256, limited, expire_time,
                        open_api_rate_limit)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING RETURNING *)sql";
  if (token.open_api_rate_limit < 0) {
    return Error(reasons::kInvalidField, "a rate limit cannot be negative");
  }
  ASSIGN_OR_RETURN(const db::Row row,
                   InsertRow(write.tx(), {.user = user.name, .token = token.name}, kSql,
                             {user.id, token.name.str(), token.name.key(),
                              db::Bytes{crypto::Sha256(token.secret)}, !token.limits.empty(),
                              token.expire_time, token.open_api_rate_limit}));
  for (const RoleOnScope& limit : token.limits) {
    RETURN_IF_ERROR(InsertLimit(write, row.Int("id"), limit));
  }
  return TokenIn(write.tx(), user.name, row);
}

absl::Status SaveToken(Write& write, const StoredUser& user, const NewToken& token) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE tokens SET secret_sha256 = $3, expire_time = $4, open_api_rate_limit = $5
    WHERE user_id = $1 AND name_key = $2 AND revoke_time IS NULL)sql";
  return write.tx().Execute(
      kSql, {user.id, token.name.key(), db::Bytes{crypto::Sha256(token.secret)}, token.expire_time,
             token.open_api_rate_limit});
}

absl::Status RevokeStoredToken(Write& write, const StoredUser& user, const Id& token) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE tokens SET revoke_time = now()
    WHERE user_id = $1 AND name_key = $2 AND revoke_time IS NULL RETURNING true)sql";
  return FindRow(write.tx(), {.user = user.name, .token = token}, kSql, {user.id, token.key()})
      .status();
}

absl::StatusOr<v1::ListTokensResponse> ListTokenPage(db::Transaction& tx, const StoredUser& user,
                                                     const v1::ListTokensRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    SELECT *, name_key AS cursor FROM tokens
    WHERE user_id = $3 AND revoke_time IS NULL AND name_key > $1 ORDER BY cursor LIMIT $2)sql";
  v1::ListTokensResponse page;
  db::Rows rows;
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListPage(tx, request, kSql, {user.id}, [&rows](const db::Row& row) {
                     rows.push_back(row);
                     return true;
                   }));
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(*page.add_tokens(), TokenIn(tx, user.name, row));
  }
  return page;
}

absl::StatusOr<internal::v1::AuthenticateResponse> FindBearer(db::Transaction& tx,
                                                              const std::string& secret) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(absl::StrCat(kSelectBearer, "WHERE t.secret_sha256 = $1"),
                            {db::Bytes{crypto::Sha256(secret)}}));
  return BearerIn(tx, rows);
}

absl::StatusOr<internal::v1::AuthenticateResponse> FindBearer(db::Transaction& tx,
                                                              int64_t token_id) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(absl::StrCat(kSelectBearer, "WHERE t.id = $1"), {token_id}));
  return BearerIn(tx, rows);
}

absl::StatusOr<v1::Caller> FindCaller(db::Transaction& tx, int64_t token_id) {
  ASSIGN_OR_RETURN(const auto bearer, FindBearer(tx, token_id));
  return bearer.caller();
}

absl::StatusOr<bool> ClaimBootstrapToken(Write& write, const std::string& secret) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      write.tx().Query(
          "INSERT INTO used_bootstrap_tokens VALUES ($1) ON CONFLICT DO NOTHING RETURNING true",
          {db::Bytes{crypto::Sha256(secret)}}));
  return !rows.empty();
}

}  // namespace serin::admin
