#include "client/migrate/apollo/accounts.h"

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "common/apollo/environments.h"
#include "common/base/macros.h"
#include "common/model/scope.h"

namespace serin::cli {
namespace {

constexpr const char* kConsumerPrefix = "consumer.";

std::string NameOfUser(const Id& user) { return ResourceName{.user = user}.str(); }

// Unset for a role that Serin has no use for, or that is about something that is not selected.
std::optional<std::pair<v1::Role, Scope>> Translate(const std::vector<std::string>& parts,
                                                    const Selection& selection) {
  const std::string& kind = parts[0];
  Scope scope{.app = Id(parts[1])};
  if (kind == "Master") return std::pair(v1::ROLE_OWNER, scope);
  std::string environment;
  if ((kind == "ModifyNamespace" || kind == "ReleaseNamespace") && parts.size() > 2) {
    scope.ns = Id(parts[2]);
    if (parts.size() > 3) environment = parts[3];
  } else if (absl::EndsWith(kind, "NamespacesInCluster") && parts.size() == 4 &&
             !parts[2].empty()) {
    environment = parts[2];
    scope.cluster = Id(parts[3]);
  }
  if ((scope.ns.empty() && scope.cluster.empty()) || selection.Skips(scope.app, scope.ns))
    return std::nullopt;
  if (!environment.empty()) {
    std::vector<Id> selected;
    selected.reserve(selection.environments.size());
    for (const auto& [key, target] : selection.environments) selected.emplace_back(key);
    const std::optional<Id> found = apollo::FindEnvironment(Id(environment), selected);
    if (!found) return std::nullopt;
    scope.env = selection.environments.at(found->key());
  }
  return std::pair(absl::StartsWith(kind, "Modify") ? v1::ROLE_EDITOR : v1::ROLE_RELEASER, scope);
}

v1::ImportedGrant GrantOf(const Id& user, v1::Role role, const Scope& scope) {
  v1::ImportedGrant imported;
  imported.mutable_grant()->set_grantee(NameOfUser(user));
  imported.mutable_grant()->set_role(role);
  imported.mutable_grant()->set_scope(scope.str());
  return imported;
}

}  // namespace

absl::StatusOr<ApolloAccounts> ApolloAccounts::Load(const MySql& portal) {
  ApolloAccounts accounts;
  RETURN_IF_ERROR(accounts.LoadUsers(portal));
  RETURN_IF_ERROR(accounts.LoadTokens(portal));
  RETURN_IF_ERROR(accounts.LoadRoles(portal));
  return accounts;
}

Id ApolloAccounts::UserCalled(const std::string& name) {
  const absl::StatusOr<Id> id = Id::Parse(IdKind::kUser, name);
  if (!id.ok()) {
    warnings_.insert(absl::StrCat("a user is left out: ", id.status().message()));
    return {};
  }
  // With LDAP or OIDC, only roles name them.
  if (v1::User& user = users_[id->key()]; user.name().empty()) user.set_name(NameOfUser(*id));
  return *id;
}

absl::Status ApolloAccounts::LoadUsers(const MySql& portal) {
  // Before 0.9, Apollo keeps no users, and only roles name them.
  ASSIGN_OR_RETURN(const bool has_users, portal.HasTable("Users"));
  std::vector<MySqlRow> users;
  if (has_users) {
    ASSIGN_OR_RETURN(users, portal.Query("SELECT * FROM `Users` ORDER BY Id"));
  }
  for (const MySqlRow& row : users) {
    const Id id = UserCalled(row.Text("Username"));
    if (id.empty()) continue;
    v1::User& user = users_.at(id.key());
    user.set_display_name(row.Text("UserDisplayName"));
    user.set_email(row.Text("Email"));
    user.set_disabled(!row.Flag("Enabled"));
  }
  ASSIGN_OR_RETURN(
      const auto settings,
      portal.Query(
          "SELECT `Value` FROM `ServerConfig` WHERE `Key` = 'superAdmin' AND IsDeleted = 0"));
  for (const MySqlRow& row : settings) {
    const std::vector<std::string> names =
        absl::StrSplit(row.Text("Value"), ',', absl::SkipWhitespace());
    for (const std::string& name : names) {
      if (const Id id = UserCalled(name); !id.empty()) administrators_.push_back(id);
    }
  }
  return absl::OkStatus();
}

absl::Status ApolloAccounts::LoadTokens(const MySql& portal) {
  constexpr absl::string_view kSql = R"sql(
    SELECT t.*, c.AppId AS Consumer, c.Name AS ConsumerName, t.IsDeleted = 0 AND c.IsDeleted = 0 AS IsLive
    FROM `ConsumerToken` t JOIN `Consumer` c ON c.Id = t.ConsumerId ORDER BY t.Id)sql";
  ASSIGN_OR_RETURN(const auto rows, portal.Query(kSql));
  for (const MySqlRow& row : rows) {
    const std::string name = kConsumerPrefix + row.Text("Consumer");
    const Id user =
        row.Flag("IsLive") ? UserCalled(name) : Id::Parse(IdKind::kUser, name).value_or(Id());
    if (user.empty() || row.Text("Token").empty()) continue;
    if (row.Flag("IsLive")) users_.at(user.key()).set_display_name(row.Text("ConsumerName"));
    v1::ImportedToken& imported = tokens_.emplace_back();
    imported.set_secret(row.Text("Token"));
    imported.set_revoked(!row.Flag("IsLive"));
    v1::Token& token = *imported.mutable_token();
    token.set_name(ResourceName{.user = user, .token = Id("apollo-" + row.Text("Id"))}.str());
    token.set_open_api_rate_limit(static_cast<int>(std::max<int64_t>(0, row.Int("RateLimit"))));
    *token.mutable_expire_time() = row.Time("Expires");
  }
  return absl::OkStatus();
}

absl::Status ApolloAccounts::LoadRoles(const MySql& portal) {
  constexpr absl::string_view kSql = R"sql(
    SELECT '' AS Prefix, h.UserId AS Holder, r.RoleName, h.IsDeleted = 0 AND r.IsDeleted = 0 AS IsLive
    FROM `UserRole` h JOIN `Role` r ON r.Id = h.RoleId
    UNION ALL
    SELECT ?, c.AppId, r.RoleName, h.IsDeleted = 0 AND r.IsDeleted = 0 AND c.IsDeleted = 0
    FROM `ConsumerRole` h JOIN `Role` r ON r.Id = h.RoleId JOIN `Consumer` c ON c.Id = h.ConsumerId)sql";
  ASSIGN_OR_RETURN(const auto rows, portal.Query(kSql, {kConsumerPrefix}));
  for (const MySqlRow& row : rows) {
    const std::string name = row.Text("Prefix") + row.Text("Holder");
    const bool is_live = row.Flag("IsLive");
    RoleAssignment assignment{
        is_live ? UserCalled(name) : Id::Parse(IdKind::kUser, name).value_or(Id()),
        absl::StrSplit(row.Text("RoleName"), '+'), is_live};
    if (assignment.user.empty() || assignment.role.size() < 2) continue;
    if (is_live && assignment.role[0] == "CreateApplication") {
      warnings_.insert(
          assignment.user.str() +
          " may create apps in Apollo, but not here: that takes an owner of every app");
    }
    const std::string app = Id(assignment.role[1]).key();
    assignments_by_app_[app].push_back(std::move(assignment));
  }
  return absl::OkStatus();
}

void ApolloAccounts::AddCommon(ImportBatcher& batcher) const {
  for (const std::string& warning : warnings_) batcher.Warn(warning);
  v1::ImportDataRequest& request = batcher.request();
  for (const auto& [key, user] : users_) *request.add_users() = user;
  request.mutable_tokens()->Add(tokens_.begin(), tokens_.end());
  // Apollo's list of administrators keeps no trace of former ones.
  for (const auto& [key, user] : users_) {
    v1::ImportedGrant& grant = *request.add_grants() = GrantOf(Id(key), v1::ROLE_ADMINISTRATOR, {});
    grant.set_revoked(std::ranges::count(administrators_, Id(key)) == 0);
  }
}

void ApolloAccounts::RevokeGrantsOn(const Id& app, const Selection& selection,
                                    ImportBatcher& batcher) const {
  const auto assignments = assignments_by_app_.find(app.key());
  if (assignments == assignments_by_app_.end()) return;
  for (const RoleAssignment& assignment : assignments->second) {
    if (const auto role = Translate(assignment.role, selection))
      (*batcher.request().add_grants() = GrantOf(assignment.user, role->first, role->second))
          .set_revoked(true);
  }
}

void ApolloAccounts::AddGrantsOn(const Id& app, const Selection& selection,
                                 ImportBatcher& batcher) const {
  const auto assignments = assignments_by_app_.find(app.key());
  if (assignments == assignments_by_app_.end()) return;
  // A role that was revoked and given again has a row for each.
  std::map<std::string, v1::ImportedGrant> grants;
  std::set<std::string> holders;
  for (const RoleAssignment& assignment : assignments->second) {
    const auto role = Translate(assignment.role, selection);
    if (!role) continue;
    v1::ImportedGrant grant = GrantOf(assignment.user, role->first, role->second);
    grant.set_revoked(!assignment.is_live);
    const auto [slot, is_first] =
        grants.try_emplace(absl::AsciiStrToLower(absl::StrCat(
                               assignment.user.key(), " ", role->first, " ", role->second.str())),
                           grant);
    if (!assignment.is_live) continue;
    slot->second.set_revoked(false);
    if (holders.insert(assignment.user.key()).second)
      *batcher.request().add_users() = users_.at(assignment.user.key());
  }
  for (auto& [key, grant] : grants) *batcher.request().add_grants() = std::move(grant);
}

}  // namespace serin::cli
