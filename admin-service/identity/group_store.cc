#include "admin-service/identity/group_store.h"

#include "absl/strings/str_split.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectGroups = R"sql(
  SELECT *, name_key AS cursor,
    (SELECT string_agg(u.name, ' ' ORDER BY u.name_key)
     FROM group_members m JOIN users u ON u.id = m.user_id WHERE m.group_id = g.id) AS members
  FROM user_groups g )sql";

StoredGroup GroupIn(const db::Row& row) {
  StoredGroup stored{.id = row.Int("id")};
  stored.group.set_name(ResourceName{.group = Id(row.Text("name"))}.str());
  stored.group.set_description(row.Text("description"));
  for (const absl::string_view member :
       absl::StrSplit(row.Text("members"), ' ', absl::SkipEmpty())) {
    stored.group.add_members(UserNamed(std::string(member)));
  }
  *stored.group.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return stored;
}

}  // namespace

absl::StatusOr<StoredGroup> FindGroup(db::Transaction& tx, const Id& name) {
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, {.group = name}, absl::StrCat(kSelectGroups, "WHERE name_key = $1"),
                           {name.key()}));
  return GroupIn(row);
}

absl::StatusOr<v1::ListGroupsResponse> ListGroups(Read& read,
                                                  const v1::ListGroupsRequest& request) {
  const std::string sql =
      absl::StrCat(kSelectGroups, "WHERE name_key > $1 ORDER BY cursor LIMIT $2");
  return ListEveryRow(read.tx(), request, sql, {}, &v1::ListGroupsResponse::mutable_groups,
                      [](const db::Row& row) { return GroupIn(row).group; });
}

absl::Status InsertGroup(Write& write, const Id& name, const std::string& description) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO user_groups (name, name_key, description) VALUES ($1, $2, $3)
    ON CONFLICT DO NOTHING RETURNING true)sql";
  return InsertRow(write.tx(), {.group = name}, kSql, {name.str(), name.key(), description})
      .status();
}

absl::Status RemoveGroup(Write& write, int64_t id) {
  return write.tx().Execute("DELETE FROM user_groups WHERE id = $1", {id});
}

absl::Status InsertMember(Write& write, int64_t group_id, int64_t user_id) {
  return write.tx().Execute("INSERT INTO group_members VALUES ($1, $2) ON CONFLICT DO NOTHING",
                            {group_id, user_id});
}

absl::StatusOr<bool> RemoveMember(Write& write, int64_t group_id, int64_t user_id) {
  constexpr absl::string_view kSql =
      "DELETE FROM group_members WHERE group_id = $1 AND user_id = $2 RETURNING true";
  return ReturnsAnyRow(write.tx(), kSql, {group_id, user_id});
}

}  // namespace serin::admin
