// Apollo's own databases: the portal's, and one for each environment.

#include "absl/strings/match.h"

#include "client/migrate/apollo_accounts.h"
#include "client/migrate/config_database.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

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

class DatabaseSource final : public Source {
 public:
  DatabaseSource(Inventory inventory, std::vector<Id> deleted_apps, ApolloAccounts accounts,
                 std::vector<std::pair<Id, MySql>> databases)
      : inventory_(std::move(inventory)),
        deleted_apps_(std::move(deleted_apps)),
        accounts_(std::move(accounts)),
        databases_(std::move(databases)) {}

  std::vector<Id> environments() const override {
    std::vector<Id> ids;
    ids.reserve(databases_.size());
    for (const auto& [id, database] : databases_) ids.push_back(id);
    return ids;
  }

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
