#include "admin-service/identity/token_store.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "common/base/crypto.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectTokens = R"sql(
  SELECT t.*, t.expire_time <= now() AS expired, u.name AS user_name, u.disabled,
    u.name_key || '/' || t.name_key AS cursor,
    (SELECT 'users/' || pu.name || '/tokens/' || p.name
     FROM tokens p JOIN users pu ON pu.id = p.user_id WHERE p.id = t.parent_id) AS parent
  FROM tokens t JOIN users u ON u.id = t.user_id )sql";

std::string TokenNameIn(const db::Row& row) {
  return ResourceName{.user = Id(row.Text("user_name")), .token = Id(row.Text("name"))}.str();
}

absl::StatusOr<v1::Token> TokenIn(db::Transaction& tx, const db::Row& row) {
  v1::Token token;
  token.set_name(TokenNameIn(row));
  token.set_parent(row.Text("parent"));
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

// `condition` picks among the tokens `t`.
absl::StatusOr<internal::v1::AuthenticateResponse> SelectBearer(db::Transaction& tx,
                                                                absl::string_view condition,
                                                                const db::Param& param) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(absl::StrCat(kSelectTokens, "WHERE ", condition), {param}));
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
  ASSIGN_OR_RETURN(*caller.mutable_token(), TokenIn(tx, row));
  ASSIGN_OR_RETURN(*caller.mutable_roles(), GrantsOf(tx, identity.user_id()));
  return bearer;
}

// `root` names one token of the user, or the user for all of them. Returns whether there were any.
absl::StatusOr<bool> RevokeWithDescendants(Write& write, int64_t user_id,
                                           const ResourceName& root) {
  constexpr absl::string_view kSql = R"sql(
    WITH RECURSIVE roots AS (
      SELECT id FROM tokens WHERE user_id = $1 AND revoke_time IS NULL AND $2 IN ('', name_key)
    ), family AS (
      SELECT id FROM roots UNION SELECT t.id FROM tokens t JOIN family f ON t.parent_id = f.id)
    UPDATE tokens t SET revoke_time = now() FROM users u
    WHERE t.id = ANY(ARRAY(SELECT id FROM family)) AND t.revoke_time IS NULL AND u.id = t.user_id
    RETURNING u.name AS user_name, t.name, t.id IN (SELECT id FROM roots) AS is_root)sql";
  // CreateToken takes this lock too, so no child can be created meanwhile.
  RETURN_IF_ERROR(LockUsers(write));
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(kSql, {user_id, root.token.key()}));
  for (const db::Row& row : rows) {
    if (row.Bool("is_root")) continue;
    RETURN_IF_ERROR(AppendToAudit(write.tx(), IdentityOf(write.actor()),
                                  {.method = write.audit_rows().front().method,
                                   .resource = TokenNameIn(row),
                                   .message = "revoked with " + root.str()},
                                  "{}"));
  }
  return !rows.empty();
}

}  // namespace

// A secret is 256 random bits, so a fast hash without a salt is enough, and can be looked up.
absl::StatusOr<v1::Token> InsertToken(Write& write, const StoredUser& user, const NewToken& token) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO tokens (user_id, name, name_key, secret_sha256, limited, expire_time,
                        open_api_rate_limit, parent_id)
    VALUES ($1, $2, $3, $4, $5,
            least($6::timestamptz, (SELECT expire_time FROM tokens WHERE id = $8)), $7, $8)
    ON CONFLICT DO NOTHING RETURNING id)sql";
  if (token.open_api_rate_limit < 0) {
    return Error(reasons::kInvalidField, "a rate limit cannot be negative");
  }
  ASSIGN_OR_RETURN(const db::Row row,
                   InsertRow(write.tx(), {.user = user.name, .token = token.name}, kSql,
                             {user.id, token.name.str(), token.name.key(),
                              db::Bytes{crypto::Sha256(token.secret)}, !token.limits.empty(),
                              token.expire_time, token.open_api_rate_limit, token.parent_id}));
  for (const RoleOnScope& limit : token.limits) {
    RETURN_IF_ERROR(InsertLimit(write, row.Int("id"), limit));
  }
  ASSIGN_OR_RETURN(
      const db::Rows inserted,
      write.tx().Query(absl::StrCat(kSelectTokens, "WHERE t.id = $1"), {row.Int("id")}));
  return TokenIn(write.tx(), inserted.at(0));
}

absl::Status SaveToken(Write& write, const StoredUser& user, const NewToken& token) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE tokens SET secret_sha256 = $3, expire_time = $4, open_api_rate_limit = $5
    WHERE user_id = $1 AND name_key = $2 AND revoke_time IS NULL)sql";
  return write.tx().Execute(
      kSql, {user.id, token.name.key(), db::Bytes{crypto::Sha256(token.secret)}, token.expire_time,
             token.open_api_rate_limit});
}

absl::StatusOr<std::vector<std::string>> ReplaceToken(Write& write, const StoredUser& user,
                                                      const NewToken& token) {
  constexpr absl::string_view kRevoke = R"sql(
    UPDATE tokens SET revoke_time = now()
    WHERE user_id = $1 AND name_key = $2 AND revoke_time IS NULL RETURNING id)sql";
  constexpr absl::string_view kAdopt = R"sql(
    UPDATE tokens t SET parent_id = (SELECT id FROM tokens WHERE secret_sha256 = $2) FROM users u
    WHERE t.parent_id = $1 AND t.revoke_time IS NULL AND u.id = t.user_id
    RETURNING u.name AS user_name, t.name)sql";
  RETURN_IF_ERROR(LockUsers(write));
  ASSIGN_OR_RETURN(const db::Rows old, write.tx().Query(kRevoke, {user.id, token.name.key()}));
  RETURN_IF_ERROR(InsertToken(write, user, token).status());
  if (old.empty()) return std::vector<std::string>();
  return QueryEach<std::string>(write.tx(), kAdopt,
                                {old.front().Int("id"), db::Bytes{crypto::Sha256(token.secret)}},
                                TokenNameIn);
}

absl::Status RevokeStoredToken(Write& write, const StoredUser& user, const Id& token) {
  const ResourceName name{.user = user.name, .token = token};
  ASSIGN_OR_RETURN(const bool found, RevokeWithDescendants(write, user.id, name));
  return found ? absl::OkStatus() : NotFound(name);
}

absl::Status RevokeTokensOf(Write& write, const StoredUser& user) {
  return RevokeWithDescendants(write, user.id, {.user = user.name}).status();
}

absl::StatusOr<v1::ListTokensResponse> ListTokenPage(db::Transaction& tx,
                                                     std::optional<int64_t> user_id,
                                                     const v1::ListTokensRequest& request) {
  const std::string sql =
      absl::StrCat("SELECT * FROM (", kSelectTokens, ") t WHERE ",
                   user_id ? "user_id = $3" : "$3::bigint IS NULL",
                   " AND revoke_time IS NULL AND cursor > $1 ORDER BY cursor LIMIT $2");
  return ListEveryRow(tx, request, sql, {user_id}, &v1::ListTokensResponse::mutable_tokens,
                      [&tx](const db::Row& row) { return TokenIn(tx, row); });
}

absl::StatusOr<internal::v1::AuthenticateResponse> FindBearer(db::Transaction& tx,
                                                              const std::string& secret) {
  return SelectBearer(tx, "t.secret_sha256 = $1", db::Bytes{crypto::Sha256(secret)});
}

absl::StatusOr<internal::v1::AuthenticateResponse> FindBearer(db::Transaction& tx,
                                                              int64_t token_id) {
  return SelectBearer(tx, "t.id = $1", token_id);
}

absl::StatusOr<v1::Caller> FindCaller(db::Transaction& tx, int64_t token_id) {
  ASSIGN_OR_RETURN(const auto bearer, FindBearer(tx, token_id));
  return bearer.caller();
}

absl::Status LockUsersAsCaller(Write& write) {
  RETURN_IF_ERROR(LockUsers(write));
  return FindCaller(write.tx(), write.actor().token_id).status();
}

absl::StatusOr<bool> ClaimBootstrapToken(Write& write, const std::string& secret) {
  return ReturnsAnyRow(
      write.tx(),
      "INSERT INTO used_bootstrap_tokens VALUES ($1) ON CONFLICT DO NOTHING RETURNING true",
      {db::Bytes{crypto::Sha256(secret)}});
}

absl::StatusOr<bool> IsBootstrapToken(db::Transaction& tx, int64_t token_id) {
  constexpr absl::string_view kSql =
      "SELECT true FROM tokens JOIN used_bootstrap_tokens USING (secret_sha256) WHERE id = $1";
  return ReturnsAnyRow(tx, kSql, {token_id});
}

}  // namespace serin::admin
