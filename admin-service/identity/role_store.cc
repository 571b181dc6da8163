#include "admin-service/identity/role_store.h"

#include "absl/strings/ascii.h"

#include "admin-service/core/conventions.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/access/rights.h"

namespace serin::admin {
namespace {

// Selects the rows of `table`, as `r`, with the names in their scopes.
std::string SelectRoles(absl::string_view table) {
  return absl::StrCat("SELECT r.*, a.name AS app, e.name AS env FROM ", table,
                      " r LEFT JOIN apps a ON a.id = r.app_id"
                      " LEFT JOIN environments e ON e.id = r.environment_id ");
}

Scope ScopeIn(const db::Row& row) {
  return {Id(row.Text("app")), Id(row.Text("env")), Id(row.Text("cluster")),
          Id(row.Text("namespace"))};
}

absl::string_view ColumnOf(const Grantee& grantee) {
  return grantee.name.user.empty() ? "group_id" : "user_id";
}

std::string ScopeKey(const Scope& scope) { return absl::AsciiStrToLower(scope.target()); }

absl::StatusOr<ScopedRoles> ReadRoles(db::Transaction& tx, absl::string_view table,
                                      absl::string_view holder, int64_t id) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query(absl::StrCat(SelectRoles(table), "WHERE ", holder, " = $1 ORDER BY r.id"), {id}));
  ScopedRoles roles;
  for (const db::Row& row : rows) {
    v1::ScopedRole& role = *roles.Add();
    role.set_role(RoleNamed(row.Text("role")));
    role.set_scope(ScopeIn(row).str());
  }
  return roles;
}

// The row ids of the scope's app and environment. Checks the rest too, because a typing mistake
// would otherwise grant nothing, silently.
absl::StatusOr<db::Row> FindScope(db::Transaction& tx, const Scope& scope) {
  constexpr absl::string_view kSql = R"sql(
    SELECT a.id AS app_id, e.id AS environment_id,
      EXISTS (SELECT FROM clusters c WHERE c.app_id = a.id AND c.name_key = $3
                AND c.environment_id = coalesce(e.id, c.environment_id)) AS has_cluster,
      definition_meant(a.id, $4) IS NOT NULL AS has_namespace
    FROM (SELECT) one
    LEFT JOIN apps a ON a.name_key = $1
    LEFT JOIN environments e ON e.name_key = $2)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {scope.app.key(), scope.env.key(),
                                                        scope.cluster.key(), scope.ns.key()}));
  const db::Row& row = rows.front();
  if (!scope.env.empty() && row.IsNull("environment_id")) return NotFound({.env = scope.env});
  if (scope.app.empty()) return row;
  if (row.IsNull("app_id")) return NotFound({.app = scope.app});
  if (!scope.cluster.empty() && !row.Bool("has_cluster")) {
    return NotFound({.app = scope.app, .env = scope.env, .cluster = scope.cluster});
  }
  if (!scope.ns.empty() && !row.Bool("has_namespace")) {
    return NotFound({.app = scope.app, .ns = scope.ns});
  }
  return row;
}

absl::Status InsertRole(Write& write, absl::string_view table, absl::string_view holder, int64_t id,
                        const RoleOnScope& role) {
  ASSIGN_OR_RETURN(const db::Row found, FindScope(write.tx(), role.scope));
  return write.tx().Execute(
      absl::StrCat("INSERT INTO ", table, " (", holder,
                   ", role, app_id, environment_id, cluster, namespace, scope_key)"
                   " VALUES ($1, $2, nullif($3::bigint, 0), nullif($4::bigint, 0), $5, $6, $7)"
                   " ON CONFLICT DO NOTHING"),
      {id, RoleName(role.role), found.Int("app_id"), found.Int("environment_id"),
       role.scope.cluster.str(), role.scope.ns.str(), ScopeKey(role.scope)});
}

}  // namespace

absl::StatusOr<RoleOnScope> RoleOnScope::From(v1::Role role, const std::string& scope) {
  if (role == v1::ROLE_UNSPECIFIED || !v1::Role_IsValid(role)) {
    return Error(
        reasons::kInvalidField,
        "the role must be viewer, editor, releaser, owner, revealer, responder or administrator");
  }
  ASSIGN_OR_RETURN(Scope parsed, Scope::Parse(scope));
  if (role == v1::ROLE_ADMINISTRATOR && parsed != Scope{}) {
    return Error(reasons::kInvalidField, "an administrator's scope is everything; for ",
                 parsed.target(), " alone, use the owner role");
  }
  return RoleOnScope{role, std::move(parsed)};
}

absl::StatusOr<ScopedRoles> GrantsOf(db::Transaction& tx, int64_t user_id) {
  return ReadRoles(tx, "held_grants", "user_id", user_id);
}

absl::StatusOr<ScopedRoles> LimitsOf(db::Transaction& tx, int64_t token_id) {
  return ReadRoles(tx, "token_limits", "token_id", token_id);
}

absl::Status InsertGrant(Write& write, const Grantee& grantee, const RoleOnScope& grant) {
  return InsertRole(write, "grants", ColumnOf(grantee), grantee.id, grant);
}

absl::Status InsertLimit(Write& write, int64_t token_id, const RoleOnScope& limit) {
  return InsertRole(write, "token_limits", "token_id", token_id, limit);
}

absl::StatusOr<bool> RemoveGrant(Write& write, const Grantee& grantee, const RoleOnScope& grant) {
  const std::string sql = absl::StrCat("DELETE FROM grants WHERE ", ColumnOf(grantee),
                                       " = $1 AND role = $2 AND scope_key = $3 RETURNING true");
  return ReturnsAnyRow(write.tx(), sql, {grantee.id, RoleName(grant.role), ScopeKey(grant.scope)});
}

absl::StatusOr<v1::ListGrantsResponse> ListGrantPage(
    db::Transaction& tx, const v1::ListGrantsRequest& request,
    absl::FunctionRef<bool(const ResourceName& grantee, const Scope& scope)> wanted) {
  const std::string sql =
      absl::StrCat("SELECT g.*, u.name AS user_name, ug.name AS group_name, g.id AS cursor FROM (",
                   SelectRoles("grants"),
                   ") g LEFT JOIN users u ON u.id = g.user_id"
                   " LEFT JOIN user_groups ug ON ug.id = g.group_id"
                   " WHERE g.id > ('0' || $1)::bigint ORDER BY cursor LIMIT $2");
  v1::ListGrantsResponse page;
  const auto add = [&](const db::Row& row) {
    const ResourceName grantee{.group = Id(row.Text("group_name")),
                               .user = Id(row.Text("user_name"))};
    const Scope scope = ScopeIn(row);
    if (!wanted(grantee, scope)) return false;
    v1::Grant& grant = *page.add_grants();
    grant.set_grantee(grantee.str());
    grant.set_role(RoleNamed(row.Text("role")));
    grant.set_scope(scope.str());
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(), ListPage(tx, request, sql, {}, add));
  return page;
}

}  // namespace serin::admin
