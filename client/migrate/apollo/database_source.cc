// Apollo's own databases: the portal's, and one for each environment.

#include "absl/strings/match.h"

#include "client/migrate/apollo/accounts.h"
#include "client/migrate/apollo/inventory.h"
#include "client/migrate/apollo/served.h"
#include "client/migrate/mysql.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin::cli {
namespace {

absl::StatusOr<Inventory> LoadInventory(const MySql& portal) {
  Inventory inventory;
  ASSIGN_OR_RETURN(const auto apps,
                   portal.Query("SELECT * FROM `App` WHERE IsDeleted = 0 ORDER BY Id"));
  for (const MySqlRow& row : apps) {
    ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kApp, row.Text("AppId")));
    v1::App& app = inventory.AddApp(id);
    app.set_display_name(row.Text("Name"));
    app.set_organization_id(row.Text("OrgId"));
    app.set_organization_name(row.Text("OrgName"));
    app.set_contact_name(row.Text("OwnerName"));
    app.set_contact_email(row.Text("OwnerEmail"));
  }
  constexpr absl::string_view kDefinitions = R"sql(
    SELECT * FROM `AppNamespace`
    WHERE IsDeleted = 0 AND AppId IN (SELECT AppId FROM `App` WHERE IsDeleted = 0) ORDER BY Id)sql";
  ASSIGN_OR_RETURN(const auto definitions, portal.Query(kDefinitions));
  for (const MySqlRow& row : definitions) {
    ASSIGN_OR_RETURN(const Id app, Id::Parse(IdKind::kApp, row.Text("AppId")));
    ASSIGN_OR_RETURN(const Id ns, Id::Parse(IdKind::kNamespace, row.Text("Name")));
    inventory.AddDefinition(app, ns, row.Flag("IsPublic"), row.Text("Comment"));
  }
  return inventory;
}

absl::StatusOr<std::vector<Id>> LoadDeletedApps(const MySql& portal) {
  ASSIGN_OR_RETURN(
      const auto rows,
      portal.Query("SELECT AppId FROM `App` GROUP BY AppId HAVING sum(IsDeleted = 0) = 0"));
  std::vector<Id> ids;
  for (const MySqlRow& row : rows) {
    if (const auto id = Id::Parse(IdKind::kApp, row.Text("AppId")); id.ok()) ids.push_back(*id);
  }
  return ids;
}

// Apollo serves public namespaces to a client that names any app, or none. Only an app that exists
// can be opened here.
absl::Status WarnOfClientsWithoutApp(const MySql& database, const std::vector<Id>& apps,
                                     const Id& environment, const ImportBatcher& batcher) {
  ASSIGN_OR_RETURN(const auto tables, database.Query("SHOW TABLES LIKE 'Instance'"));
  if (tables.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto rows,
                   database.Query("SELECT DISTINCT AppId FROM `Instance` ORDER BY AppId"));
  std::set<std::string> known;
  for (const Id& app : apps) known.insert(app.key());
  std::vector<std::string> unknown;
  for (const MySqlRow& row : rows) {
    if (!known.contains(Id(row.Text("AppId")).key())) unknown.push_back(row.Text("AppId"));
  }
  if (!unknown.empty()) {
    batcher.Warn(absl::StrCat(
        "Apollo has served clients of ", QuoteSome(unknown), ", but has no such app. ",
        environment.str(),
        " is closed, so each that still runs needs an app here, with a key or `serin app open`"));
  }
  return absl::OkStatus();
}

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
  // Before 1.6, Apollo has no access keys.
  ASSIGN_OR_RETURN(const bool has_keys, database.HasTable("AccessKey"));
  std::vector<MySqlRow> rows;
  if (has_keys) {
    ASSIGN_OR_RETURN(rows, database.Query(kSql, {app_env.app.str()}));
  }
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
  return ToVector(rows, [](const MySqlRow& row) {
    return ApolloItem(row.Text("Key"), row.Text("Value"), row.Text("Comment"), row.Int("Type"));
  });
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

// Reads what one environment's database has of an app. `app_env` is the app and Serin's
// environment.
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

// Gray releases came with 0.4.0, which is the first version that Apollo tagged.
absl::Status CheckVersion(const MySql& database) {
  RETURN_IF_ERROR(database.Query("SELECT 1 FROM `Release` LIMIT 0").status());
  ASSIGN_OR_RETURN(const bool has_gray_releases, database.HasTable("GrayReleaseRule"));
  if (has_gray_releases) return absl::OkStatus();
  return Error(reasons::kInvalidField, database.title(),
               " has no table GrayReleaseRule, so it is of an Apollo older than 0.4.0, the oldest "
               "that can be read");
}

class DatabaseSource final : public Source {
 public:
  DatabaseSource(Inventory inventory, std::vector<Id> deleted_apps, ApolloAccounts accounts,
                 std::vector<std::pair<Id, MySql>> databases)
      : inventory_(std::move(inventory)),
        deleted_apps_(std::move(deleted_apps)),
        accounts_(std::move(accounts)),
        databases_(std::move(databases)) {}

  std::vector<Id> environments() const override { return MapKeys(databases_); }

  std::vector<Id> apps() const override { return inventory_.apps(); }
  std::vector<Id> deleted_apps() const override { return deleted_apps_; }

  absl::Status ReadCommon(const Selection& selection, ImportBatcher& batcher) override {
    accounts_.AddCommon(batcher);
    for (const Id& app : deleted_apps_) {
      if (!selection.Skips(app)) accounts_.RevokeGrantsOn(app, selection, batcher);
    }
    for (const auto& [id, database] : databases_) {
      const auto ours = selection.environments.find(id.key());
      if (ours == selection.environments.end() || !selection.closed.contains(ours->second.key()))
        continue;
      RETURN_IF_ERROR(WarnOfClientsWithoutApp(database, apps(), ours->second, batcher));
    }
    return absl::OkStatus();
  }

  absl::Status ReadApp(const Id& app, const Selection& selection, ImportBatcher& batcher) override {
    RETURN_IF_ERROR(inventory_.Begin(app, selection, batcher));
    for (const auto& [id, database] : databases_) {
      const auto environment = selection.environments.find(id.key());
      if (environment == selection.environments.end()) continue;
      RETURN_IF_ERROR(ReadEnvironment(database, {.app = app, .env = environment->second},
                                      inventory_, selection, batcher));
    }
    accounts_.AddGrantsOn(app, selection, batcher);
    return absl::OkStatus();
  }

 private:
  Inventory inventory_;
  std::vector<Id> deleted_apps_;
  ApolloAccounts accounts_;
  std::vector<std::pair<Id, MySql>> databases_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Source>> OpenDatabases(
    const std::string& portal_url,
    const std::vector<std::pair<Id, std::string>>& config_databases) {
  ASSIGN_OR_RETURN(const MySqlAddress portal_address, MySqlAddress::Parse(portal_url));
  // The environments' snapshots begin first, so that the portal's knows of all that is in them.
  std::vector<std::pair<Id, MySql>> databases;
  for (const auto& [environment, where] : config_databases) {
    MySqlAddress address = portal_address;
    address.database = where;
    if (absl::StrContains(where, ':')) {
      ASSIGN_OR_RETURN(address, MySqlAddress::Parse(where));
    }
    ASSIGN_OR_RETURN(MySql database, MySql::Open(address));
    RETURN_IF_ERROR(CheckVersion(database));
    databases.emplace_back(environment, std::move(database));
  }
  ASSIGN_OR_RETURN(const MySql portal, MySql::Open(portal_address));
  ASSIGN_OR_RETURN(Inventory inventory, LoadInventory(portal));
  ASSIGN_OR_RETURN(std::vector<Id> deleted_apps, LoadDeletedApps(portal));
  ASSIGN_OR_RETURN(ApolloAccounts accounts, ApolloAccounts::Load(portal));
  return std::make_unique<DatabaseSource>(std::move(inventory), std::move(deleted_apps),
                                          std::move(accounts), std::move(databases));
}

}  // namespace serin::cli
