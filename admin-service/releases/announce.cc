#include "admin-service/releases/announce.h"

#include "common/resolution/directory.h"
#include "common/status/macros.h"

namespace serin::admin {

absl::StatusOr<internal::v1::ServedNamespace> Announce(Write& write, const Namespace& ns) {
  constexpr absl::string_view kBranches = R"sql(
    SELECT b.name, b.salt, b.rules, n.current_release_uid
    FROM branches b JOIN namespaces n USING (id)
    WHERE b.parent_id = $1 AND b.state = 'active' AND n.current_release > 0 ORDER BY id)sql";
  const Namespace& root = ns.root();
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(kBranches, {root.id}));

  internal::v1::ServedNamespace served;
  served.set_name(root.name.str());
  served.set_release_uid(root.current_release_uid);
  for (const db::Row& row : rows) {
    internal::v1::StoredRules stored;
    if (!stored.ParseFromString(row.Bytes("rules"))) {
      return absl::DataLossError("the rules of branch " + row.Text("name") + " are damaged");
    }
    internal::v1::ServedNamespace::Branch& branch = *served.add_branches();
    branch.set_id(row.Text("name"));
    branch.set_salt(row.Bytes("salt"));
    branch.set_release_uid(row.Text("current_release_uid"));
    branch.mutable_rules()->Swap(stored.mutable_rules());
  }
  write.Announce(
      root.environment_id,
      {changelog::kReleases, Directory::Key(root.name.app, root.name.cluster, root.name.ns),
       served.SerializeAsString()});
  return served;
}

}  // namespace serin::admin
