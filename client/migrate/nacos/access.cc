#include "client/migrate/nacos/access.h"

#include <set>

#include "common/base/macros.h"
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

absl::Status AddDeleted(const Portal& portal, const std::string& parent,
                        std::vector<v1::ImportedNacosUser>& users) {
  std::set<std::string> kept{std::string(nacos::kAnonymous)};
  for (const v1::ImportedNacosUser& user : users) kept.insert(user.user().user());
  v1::ListNacosUsersRequest request;
  request.set_parent(parent);
  ASSIGN_OR_RETURN(const auto ours, portal.List(request, &v1::ListNacosUsersResponse::users));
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

}  // namespace serin::cli
