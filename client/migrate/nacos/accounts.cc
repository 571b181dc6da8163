#include "client/migrate/nacos/accounts.h"

#include <algorithm>

#include "absl/strings/match.h"

#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/nacos/users.h"

namespace serin::cli {
namespace {

using NacosPermissions = std::map<std::string, v1::NacosUser::Permission>;

// Nacos matches a resource as one text, so a `*` at its end stands for the missing parts too.
std::string WithAllParts(std::string resource) {
  while (absl::EndsWith(resource, "*") && std::ranges::count(resource, ':') < 2) resource += ":*";
  return resource;
}

// By role, and then by resource.
absl::StatusOr<std::map<std::string, NacosPermissions>> ReadRoles(const MySql& database,
                                                                  const Warn& warn) {
  std::map<std::string, NacosPermissions> roles;
  const auto grant = [&](const std::string& role, const std::string& resource,
                         const std::string& action) {
    v1::NacosUser sample;
    sample.set_user("-");
    v1::NacosUser::Permission& given = *sample.add_permissions();
    given.set_resource(WithAllParts(resource));
    given.set_read(absl::StrContains(action, 'r'));
    given.set_write(absl::StrContains(action, 'w'));
    if (const auto checked = nacos::CheckedUser(sample); checked.ok()) {
      roles[role][checked->permissions(0).resource()].MergeFrom(checked->permissions(0));
    } else {
      warn(absl::StrCat("the role ", Quote(role), " loses its permission on ", Quote(resource),
                        ", which names no config or service"));
    }
  };
  ASSIGN_OR_RETURN(const auto rows, database.Query("SELECT * FROM permissions"));
  for (const MySqlRow& row : rows)
    grant(row.Text("role"), row.Text("resource"), row.Text("action"));
  grant("ROLE_ADMIN", "*:*:*", "rw");
  return roles;
}

absl::Status CheckUser(const v1::ImportedNacosUser& user, const Warn& warn) {
  if (user.user().user() == nacos::kAnonymous)
    return absl::InvalidArgumentError("here that name stands for clients that have not signed in");
  RETURN_IF_ERROR(nacos::CheckedUser(user.user()).status());
  nacos::StoredUser stored;
  RETURN_IF_ERROR(nacos::SetBcryptHash(stored, user.bcrypt_hash()));
  if (nacos::IsRightProof(stored, nacos::ProofOf(stored, "nacos"))) {
    warn(absl::StrCat("the Nacos user ", Quote(user.user().user()),
                      " has Nacos's well-known default password, so anybody can sign in as it; ",
                      "give its clients another user, and delete it"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::optional<std::vector<v1::ImportedNacosUser>>> ReadNacosUsers(
    const MySql& database, const Warn& warn) {
  ASSIGN_OR_RETURN(const bool has_permissions, database.HasTable("permissions"));
  if (!has_permissions) return std::nullopt;
  ASSIGN_OR_RETURN(auto roles, ReadRoles(database, warn));
  ASSIGN_OR_RETURN(const auto assignments, database.Query("SELECT * FROM roles"));
  std::map<std::string, NacosPermissions> by_user;
  for (const MySqlRow& row : assignments) {
    for (const auto& [resource, permission] : roles[row.Text("role")])
      by_user[row.Text("username")][resource].MergeFrom(permission);
  }

  ASSIGN_OR_RETURN(const auto rows, database.Query("SELECT * FROM users ORDER BY username"));
  std::vector<v1::ImportedNacosUser> users;
  for (const MySqlRow& row : rows) {
    const std::string name = row.Text("username");
    v1::ImportedNacosUser user;
    user.mutable_user()->set_user(name);
    user.set_bcrypt_hash(row.Text("password"));
    for (const auto& [resource, permission] : by_user[name])
      *user.mutable_user()->add_permissions() = permission;
    const absl::Status usable =
        row.Flag("enabled") ? CheckUser(user, warn) : absl::InvalidArgumentError("it is disabled");
    if (usable.ok()) {
      users.push_back(std::move(user));
    } else {
      warn(absl::StrCat("the Nacos user ", Quote(name), " is left out: ", usable.message()));
    }
  }
  return users;
}

}  // namespace serin::cli
