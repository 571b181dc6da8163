#include "client/migrate/config_database.h"

#include "client/migrate/served.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::cli {
namespace {

// One row of Apollo's table of namespaces, and that of its gray branch if it has one.
struct StoredNamespace {
  ResourceName name;
  std::string id;
  Id branch;
  std::string branch_id;
};

absl::Status ReadAccessKeys(const MySql& database, const ResourceName& app_env,
                            ImportBatcher& batcher) {
  constexpr int kObserve = 1;
  // The deleted ones first, to make room. A secret that was deleted and added again is live.
  constexpr absl::string_view kSql = R"sql(
    SELECT * FROM `AccessKey` k WHERE AppId = ? AND (IsDeleted = 0 OR NOT EXISTS (
      SELECT 1 FROM `AccessKey` WHERE AppId = k.AppId AND Secret = k.Secret AND IsDeleted = 0))
    ORDER BY IsDeleted DESC, Id)sql";
  ASSIGN_OR_RETURN(const auto rows, database.Query(kSql, {app_env.app.str()}));
  bool is_enforced = false;
  for (const MySqlRow& row : rows) {
    v1::ImportedAccessKey& key = *batcher.request().add_access_keys();
    key.set_parent(app_env.str());
    key.set_secret(row.Text("Secret"));
    key.set_deleted(row.Flag("IsDeleted"));
    key.set_mode(row.Int("Mode") == kObserve ? v1::AccessKey::MODE_OBSERVE
                                             : v1::AccessKey::MODE_ENFORCE);
    if (!row.Flag("IsEnabled")) key.set_mode(v1::AccessKey::MODE_DISABLED);
    if (!key.deleted() && key.mode() == v1::AccessKey::MODE_ENFORCE) is_enforced = true;
  }
  if (!is_enforced) batcher.request().add_open_apps(app_env.str());
  return absl::OkStatus();
}

absl::Status ReadClusters(const MySql& database, const ResourceName& app_env,
                          ImportBatcher& batcher) {
  ASSIGN_OR_RETURN(const auto rows,
                   database.Query("SELECT * FROM `Cluster` WHERE IsDeleted = 0 AND AppId = ? AND "
                                  "ParentClusterId = 0 ORDER BY Id",
                                  {app_env.app.str()}));
  for (const MySqlRow& row : rows) {
    ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kCluster, row.Text("Name")));
    v1::Cluster& cluster = *batcher.request().add_clusters();
    cluster.set_name(ResourceName{app_env.app, app_env.env, id}.str());
    cluster.set_description(row.Text("Comment"));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::map<std::string, StoredNamespace>> ListNamespaces(const MySql& database,
                                                                      const ResourceName& app_env) {
  constexpr absl::string_view kSql = R"sql(
    SELECT n.Id, n.NamespaceName, c.Name AS Cluster, p.Name AS Parent
    FROM `Namespace` n
    JOIN `Cluster` c ON c.AppId = n.AppId AND c.Name = n.ClusterName AND c.IsDeleted = 0
    LEFT JOIN `Cluster` p ON p.Id = c.ParentClusterId AND p.IsDeleted = 0
    WHERE n.IsDeleted = 0 AND n.AppId = ? AND (c.ParentClusterId = 0 OR p.Id IS NOT NULL)
    ORDER BY p.Id IS NOT NULL, n.Id)sql";
  ASSIGN_OR_RETURN(const auto rows, database.Query(kSql, {app_env.app.str()}));
  std::map<std::string, StoredNamespace> by_key;
  for (const MySqlRow& row : rows) {
    const bool is_branch = !row.Text("Parent").empty();
    ResourceName name = app_env;
    ASSIGN_OR_RETURN(name.cluster,
                     Id::Parse(IdKind::kCluster, row.Text(is_branch ? "Parent" : "Cluster")));
    ASSIGN_OR_RETURN(name.ns, Id::Parse(IdKind::kNamespace, row.Text("NamespaceName")));
    if (!is_branch) {
      by_key.try_emplace(name.key(), StoredNamespace{name, row.Text("Id")});
    } else if (const auto parent = by_key.find(name.key()); parent != by_key.end()) {
      ASSIGN_OR_RETURN(parent->second.branch, Id::Parse(IdKind::kBranch, row.Text("Cluster")));
      parent->second.branch_id = row.Text("Id");
    }
  }
  return by_key;
}

absl::StatusOr<std::vector<v1::Item>> ReadItems(const MySql& database,
                                                const std::string& namespace_id) {
  ASSIGN_OR_RETURN(
      const auto rows,
      database.Query(
          "SELECT * FROM `Item` WHERE IsDeleted = 0 AND NamespaceId = ? ORDER BY LineNum, Id",
          {namespace_id}));
  std::vector<v1::Item> items;
  items.reserve(rows.size());
  for (const MySqlRow& row : rows)
    items.push_back(
        ApolloItem(row.Text("Key"), row.Text("Value"), row.Text("Comment"), row.Int("Type")));
  return items;
}

absl::StatusOr<v1::ImportedNamespace> ReadStored(const MySql& database,
                                                 const StoredNamespace& stored,
                                                 const Inventory& inventory, bool with_history,
                                                 ImportBatcher& batcher) {
  v1::ImportedNamespace ns;
  ASSIGN_OR_RETURN(std::vector<v1::Item> items, ReadItems(database, stored.id));
  *ns.mutable_draft() = inventory.DraftOf(stored.name, std::move(items), batcher);
  RETURN_IF_ERROR(ReadReleases(database, stored.name, with_history, batcher, *ns.mutable_served()));
  if (stored.branch.empty()) return ns;
  const ResourceName branch = stored.name.WithBranch(stored.branch);
  ASSIGN_OR_RETURN(std::vector<v1::Item> overrides, ReadItems(database, stored.branch_id));
  RETURN_IF_ERROR(ReadBranch(database, branch,
                             inventory.DraftOf(branch, std::move(overrides), batcher), batcher,
                             *ns.mutable_served()));
  return ns;
}

}  // namespace

absl::Status ReadEnvironment(const MySql& database, const ResourceName& app_env,
                             const Inventory& inventory, const Selection& selection,
                             ImportBatcher& batcher) {
  RETURN_IF_ERROR(ReadClusters(database, app_env, batcher));
  RETURN_IF_ERROR(ReadAccessKeys(database, app_env, batcher));
  ASSIGN_OR_RETURN(const auto namespaces, ListNamespaces(database, app_env));
  for (const auto& [key, stored] : namespaces) {
    if (selection.Skips(app_env.app, stored.name.ns)) continue;
    absl::StatusOr<v1::ImportedNamespace> ns =
        ReadStored(database, stored, inventory, selection.with_history, batcher);
    RETURN_IF_ERROR(Prefixed(stored.name.target(), ns.status()));
    RETURN_IF_ERROR(batcher.Add(*std::move(ns)));
  }
  return absl::OkStatus();
}

}  // namespace serin::cli
