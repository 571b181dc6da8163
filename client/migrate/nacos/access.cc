#include "client/migrate/nacos/access.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"

#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/nacos/users.h"

namespace serin::cli {
namespace {

// It reads configuration only of open apps, so it needs no permission for that.
v1::ImportedNacosUser AnonymousUser(const NacosData* data, const NacosChoices& choices) {
  // Clients often register in the default tenant, wherever their configuration is.
  std::set<std::string> services{absl::StrCat(nacos::kPublicTenant, ":*:naming/*")};
  std::set<std::string> configs;
  for (const auto& [tenant, cluster] : choices.tenants) {
    services.insert(tenant + ":*:naming/*");
    if (choices.opens_publishing) configs.insert(tenant + ":*:config/*");
  }
  if (data != nullptr && !choices.opens_publishing) {
    // Dubbo's providers publish their metadata in these groups whenever they start.
    for (const auto& [name, listing] : data->configs()) {
      if (choices.Brings(name) && !listing.is_deleted &&
          (name.group == "dubbo" || name.group == "mapping"))
        configs.insert(absl::StrCat(name.tenant, ":", name.group, ":config/*"));
    }
  }
  v1::ImportedNacosUser anybody;
  anybody.mutable_user()->set_user(std::string(nacos::kAnonymous));
  for (const std::set<std::string>* resources : {&services, &configs}) {
    for (const std::string& resource : *resources) {
      v1::NacosUser::Permission& permission = *anybody.mutable_user()->add_permissions();
      permission.set_resource(resource);
      permission.set_read(resources == &services);
      permission.set_write(true);
    }
  }
  return anybody;
}

absl::StatusOr<std::vector<v1::NacosUser>> UsersOfSerin(const Portal& portal,
                                                        const std::string& parent) {
  v1::ListNacosUsersRequest request;
  request.set_parent(parent);
  return portal.List(request, &v1::ListNacosUsersResponse::users);
}

absl::Status AddDeleted(const Portal& portal, const std::string& parent,
                        std::vector<v1::ImportedNacosUser>& users) {
  std::set<std::string> kept{std::string(nacos::kAnonymous)};
  for (const v1::ImportedNacosUser& user : users) kept.insert(user.user().user());
  ASSIGN_OR_RETURN(const auto ours, UsersOfSerin(portal, parent));
  for (const v1::NacosUser& user : ours) {
    if (kept.contains(user.user())) continue;
    v1::ImportedNacosUser& gone = users.emplace_back();
    gone.mutable_user()->set_user(user.user());
    gone.set_deleted(true);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<v1::ImportedNacosUser>> UsersToImport(const NacosData* data,
                                                                 const NacosChoices& choices,
                                                                 const Portal& portal,
                                                                 const Warn& warn) {
  const std::string parent = ResourceName{.env = choices.env}.str();
  std::optional<std::vector<v1::ImportedNacosUser>> theirs;
  if (data != nullptr) {
    ASSIGN_OR_RETURN(theirs, data->ReadUsers(warn));
  }
  if (theirs) RETURN_IF_ERROR(AddDeleted(portal, parent, *theirs));
  std::vector<v1::ImportedNacosUser> users =
      std::move(theirs).value_or(std::vector<v1::ImportedNacosUser>());
  if (!choices.had_sign_in) users.push_back(AnonymousUser(data, choices));
  for (v1::ImportedNacosUser& user : users) user.set_parent(parent);
  return users;
}

std::set<std::string> GroupsNamedBy(const std::vector<v1::ImportedNacosUser>& users) {
  std::set<std::string> groups;
  for (const v1::ImportedNacosUser& user : users) {
    for (const v1::NacosUser::Permission& permission : user.user().permissions()) {
      const std::string group = nacos::GroupOfConfigsIn(permission.resource());
      if (!group.empty() && nacos::ConfigName::From("", group, "-").ok()) groups.insert(group);
    }
  }
  return groups;
}

absl::StatusOr<bool> WarnOfWhatIsOpen(const Destination& destination, const Id& env,
                                      const Portal& portal, const Warn& warn) {
  std::vector<std::string> resources;
  ASSIGN_OR_RETURN(const auto users, UsersOfSerin(portal, ResourceName{.env = env}.str()));
  for (const v1::NacosUser& user : users) {
    if (user.user() != nacos::kAnonymous) continue;
    for (const v1::NacosUser::Permission& permission : user.permissions())
      resources.push_back(Quote(permission.resource(), permission.resource().size()));
  }
  if (!resources.empty()) {
    warn(absl::StrCat("clients that have not signed in may still use ",
                      absl::StrJoin(resources, ", "), "; `serin nacos user delete ", env.str(),
                      " --anonymous` ends that"));
  }
  std::vector<std::string> apps;
  for (const std::string& app : destination.open_apps()) {
    if (destination.bindings().IsFromNacos(Id(app))) apps.push_back(app);
  }
  if (!apps.empty()) {
    warn(absl::StrCat("anybody may still read the apps ", absl::StrJoin(apps, ", "),
                      "; `serin app close APP/", env.str(), "` ends that for each"));
  }
  return !resources.empty() || !apps.empty();
}

}  // namespace serin::cli
