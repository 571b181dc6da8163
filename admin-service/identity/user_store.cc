#include "admin-service/identity/user_store.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "admin-service/identity/console_session_store.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

StoredUser UserIn(const db::Row& row) {
  StoredUser stored{row.Int("id"), Id(row.Text("name"))};
  stored.user.set_name(ResourceName{.user = stored.name}.str());
  stored.user.set_display_name(row.Text("display_name"));
  stored.user.set_email(row.Text("email"));
  stored.user.set_disabled(row.Bool("disabled"));
  stored.user.set_etag(row.Text("etag"));
  *stored.user.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return stored;
}

}  // namespace

absl::StatusOr<StoredUser> FindUser(db::Transaction& tx, const Id& name) {
  ASSIGN_OR_RETURN(
      const db::Row row,
      FindRow(tx, {.user = name}, "SELECT * FROM users WHERE name_key = $1", {name.key()}));
  return UserIn(row);
}

absl::StatusOr<v1::ListUsersResponse> ListUsers(Read& read, const v1::ListUsersRequest& request) {
  constexpr absl::string_view kSql =
      "SELECT *, name_key AS cursor FROM users WHERE name_key > $1 ORDER BY cursor LIMIT $2";
  return ListEveryRow(read.tx(), request, kSql, {}, &v1::ListUsersResponse::mutable_users,
                      [](const db::Row& row) { return UserIn(row).user; });
}

absl::Status LockUsers(Write& write) {
  return write.tx().Execute("SELECT pg_advisory_xact_lock(hashtext('serin users'))", {});
}

absl::Status CheckAnAdministratorRemains(Write& write) {
  constexpr absl::string_view kSql = R"sql(
    SELECT true FROM held_grants g JOIN users u ON u.id = g.user_id
    WHERE g.role = 'administrator' AND NOT u.disabled LIMIT 1)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(kSql, {}));
  if (!rows.empty()) return absl::OkStatus();
  return Error(reasons::kLastAdministrator,
               "that would leave no administrator; give the role to someone else first");
}

absl::StatusOr<StoredUser> InsertUser(Write& write, const Id& name, const v1::User& user) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO users (name, name_key, display_name, email, disabled) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT DO NOTHING RETURNING *)sql";
  ASSIGN_OR_RETURN(const db::Row row, InsertRow(write.tx(), {.user = name}, kSql,
                                                {name.str(), name.key(), user.display_name(),
                                                 user.email(), user.disabled()}));
  return UserIn(row);
}

absl::StatusOr<v1::User> SaveUser(Write& write, const StoredUser& user) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE users SET display_name = $2, email = $3, disabled = $4, etag = new_etag()
    WHERE id = $1 RETURNING *)sql";
  ASSIGN_OR_RETURN(const db::Row row, FindRow(write.tx(), {.user = user.name}, kSql,
                                              {user.id, user.user.display_name(), user.user.email(),
                                               user.user.disabled()}));
  if (user.user.disabled()) RETURN_IF_ERROR(EndConsoleSessionsOf(write, user));
  return UserIn(row).user;
}

absl::Status RemoveUser(Write& write, int64_t id) {
  return write.tx().Execute("DELETE FROM users WHERE id = $1", {id});
}

}  // namespace serin::admin
