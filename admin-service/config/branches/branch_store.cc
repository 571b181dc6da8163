#include "admin-service/config/branches/branch_store.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "common/changelog/release_reader.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectBranches =
    R"sql(
  SELECT b.*, b.id AS cursor, n.current_release,
         EXISTS (SELECT FROM draft_items WHERE namespace_id = n.id AND key = 'content') OR
         EXISTS (SELECT FROM releases r JOIN config_values v ON v.id = r.value_ids[1]
                 WHERE r.uid = n.current_release_uid AND v.key = 'content') AS has_content
  FROM branches b JOIN namespaces n USING (id) )sql";

v1::Branch::State StateNamed(absl::string_view name) {
  if (name == "active") return v1::Branch::STATE_ACTIVE;
  return name == "promoted" ? v1::Branch::STATE_PROMOTED : v1::Branch::STATE_ABANDONED;
}

v1::Branch BranchIn(const Namespace& parent, const db::Row& row) {
  v1::Branch branch;
  branch.set_name(parent.name.WithBranch(Id(row.Text("name"))).str());
  branch.set_unnamed(row.Bool("unnamed"));
  branch.set_state(StateNamed(row.Text("state")));
  if (internal::v1::StoredRules stored; stored.ParseFromString(row.Bytes("rules"))) {
    branch.mutable_rules()->Swap(stored.mutable_rules());
  }
  branch.set_current_release(row.Int("current_release"));
  branch.set_creator(UserNamed(row.Text("creator")));
  *branch.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  branch.set_etag(row.Text("etag"));
  branch.set_rollout(row.Text("rollout"));
  branch.set_workload(row.Text("workload"));
  branch.set_whole_file(HasPaths(parent.format()) && row.Bool("has_content"));
  return branch;
}

absl::string_view ColumnFor(const ResourceName& holder) {
  return holder.kind() == NameKind::kWorkload ? "workload" : "rollout";
}

}  // namespace

absl::StatusOr<v1::Branch> LoadBranch(db::Transaction& tx, const Namespace& branch) {
  ASSIGN_OR_RETURN(
      const db::Row row,
      FindRow(tx, branch.name, absl::StrCat(kSelectBranches, "WHERE id = $1"), {branch.id}));
  return BranchIn(branch.root(), row);
}

absl::StatusOr<std::vector<v1::Branch>> LoadActiveBranches(db::Transaction& tx,
                                                           const Namespace& parent) {
  const std::string sql =
      absl::StrCat(kSelectBranches, "WHERE b.parent_id = $1 AND b.state = 'active'");
  return QueryEach<v1::Branch>(tx, sql, {parent.id},
                               [&parent](const db::Row& row) { return BranchIn(parent, row); });
}

absl::StatusOr<v1::ListBranchesResponse> ListBranchPage(db::Transaction& tx,
                                                        const Namespace& parent,
                                                        const v1::ListBranchesRequest& request) {
  const std::string sql = absl::StrCat(kSelectBranches,
                                       "WHERE b.parent_id = $3 AND ($4 OR b.state = 'active')"
                                       " AND id > ('0' || $1)::bigint ORDER BY cursor LIMIT $2");
  return ListEveryRow(
      tx, request, sql, {parent.id, request.show_ended()},
      &v1::ListBranchesResponse::mutable_branches,
      [&parent](const db::Row& row) { return BranchIn(parent, row); }, /*at_once=*/8);
}

absl::Status InsertBranch(Write& write, const Namespace& parent, const Id& id, bool unnamed,
                          const std::string& salt) {
  constexpr absl::string_view kSql = R"sql(
    WITH child AS (
      INSERT INTO namespaces (cluster_id, definition_id, parent_id)
      SELECT cluster_id, definition_id, id FROM namespaces WHERE id = $1 RETURNING id, parent_id
    )
    INSERT INTO branches (id, parent_id, name, name_key, unnamed, salt, creator)
    SELECT id, parent_id, $2, $3, $4, $5, $6 FROM child)sql";
  return write.tx().Execute(
      kSql, {parent.id, id.str(), id.key(), unnamed, db::Bytes{salt}, write.actor().credited()});
}

absl::Status SaveRules(Write& write, const Namespace& branch,
                       const google::protobuf::RepeatedPtrField<v1::Rule>& rules) {
  internal::v1::StoredRules stored;
  *stored.mutable_rules() = rules;
  return write.tx().Execute("UPDATE branches SET rules = $2, etag = new_etag() WHERE id = $1",
                            {branch.id, db::Bytes{stored.SerializeAsString()}});
}

absl::Status EndBranch(Write& write, const Namespace& branch, v1::Branch::State state) {
  return write.tx().Execute(
      "UPDATE branches SET state = $2, etag = new_etag() WHERE id = $1",
      {branch.id, state == v1::Branch::STATE_PROMOTED ? "promoted" : "abandoned"});
}

absl::Status HoldBranch(Write& write, const Namespace& branch, const ResourceName& holder) {
  return write.tx().Execute(
      absl::StrCat("UPDATE branches SET ", ColumnFor(holder), " = $2 WHERE id = $1"),
      {branch.id, holder.str()});
}

absl::Status EndBranchHold(db::Transaction& tx, const ResourceName& holder) {
  const absl::string_view column = ColumnFor(holder);
  return tx.Execute(absl::StrCat("UPDATE branches SET ", column, " = NULL WHERE ", column, " = $1"),
                    {holder.str()});
}

absl::Status SavePublishedFile(Write& write, const Namespace& branch, const Entry& file) {
  return write.tx().Execute("UPDATE branches SET published_value_id = $2 WHERE id = $1",
                            {branch.id, file.id});
}

absl::StatusOr<Content> LoadPublishedFile(db::Transaction& tx, const Namespace& branch) {
  // Pruning may have taken it.
  constexpr absl::string_view kSql =
      "SELECT v.id FROM branches b JOIN config_values v ON v.id = b.published_value_id WHERE b.id "
      "= $1";
  ASSIGN_OR_RETURN(const int64_t id, QueryInt(tx, "id", kSql, {branch.id}));
  return id == 0 ? Content() : changelog::ReadValues(tx, {id});
}

absl::StatusOr<std::string> SaltOf(db::Transaction& tx, const Namespace& branch) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT salt FROM branches WHERE id = $1", {branch.id}));
  return rows.at(0).Bytes("salt");
}

}  // namespace serin::admin
