#include "config-service/core/discovery/registry_admission.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/access/network.h"
#include "common/model/registry/service.h"
#include "config-service/core/delivery/requester.h"

namespace serin::config {
namespace {

// The app that the service belongs to or, if it is new, will. Empty if this replica knows of none.
Id OwnerOf(const AccessRules& access, const ResourceName& service, const v1::Service* stored) {
  if (stored != nullptr && !stored->app().empty()) return Id(stored->app());
  const std::string& namesake = service.service.key();
  const bool is_known = access.keys_by_app.contains(namesake) ||
                        (stored == nullptr && access.open_by_app.contains(namesake));
  return is_known ? service.service : Id();
}

absl::StatusOr<Writer> AdmitByAccessKey(const State& state, const Caller& caller, const Id& owner,
                                        const v1::Service* stored) {
  if (stored != nullptr && stored->app().empty() && state.access.key_required &&
      !registry::IsSharedByAllApps(*stored)) {
    return registry::ClosedToRegistrant("");
  }
  const Id& app = owner.empty() ? caller.app : owner;
  ASSIGN_OR_RETURN(const std::string key, AdmitClient(state, {.app = app}, caller.proves));
  return Writer{app, !key.empty()};
}

// By a key or a setting of its own, and not only by its environment's.
bool WasClosed(const AccessRules& access, const Id& app) {
  const auto open = access.open_by_app.find(app.key());
  if (open != access.open_by_app.end() && !open->second) return true;
  const auto keys = access.keys_by_app.find(app.key());
  return keys != access.keys_by_app.end() &&
         std::ranges::any_of(keys->second, &AccessKey::enforced);
}

// For a Nacos client that `refusal` has turned away. To read, `target` may be empty.
absl::Status AdmitByNacosUser(const State& state, const NacosClaim& claim, nacos::Action action,
                              const ResourceName& service, const v1::Service& target,
                              const absl::Status& refusal) {
  const auto permits = [&](const v1::NacosUser* user) {
    return user != nullptr && nacos::MayUseService(*user, action, service);
  };
  const v1::NacosUser* user = state.nacos.Proven(claim);
  const Id owner(target.app());
  if (!registry::IsSharedByNacosUsers(target) && !state.nacos.bindings.IsFromNacos(owner))
    return permits(user) ? registry::ClosedToNacosUser(owner.str()) : refusal;
  if (permits(user) || (permits(state.nacos.Anonymous()) && !WasClosed(state.access, owner)))
    return absl::OkStatus();
  if (user == nullptr) return refusal;
  return Error(reasons::kAccessKeyNeeded, "Nacos user ", Quote(user->user()), " may not ",
               action == nacos::Action::kRead ? "read " : "write ",
               Quote(absl::StrCat(service.tenant.str(), ":", service.group.str(), ":naming/",
                                  service.service.str())));
}

}  // namespace

absl::Status AdmitRegistryReader(const State& state, const Caller& caller,
                                 const ResourceName& service) {
  absl::Status by_key = AdmitClient(state, {.app = caller.app}, caller.proves).status();
  if (by_key.ok() || !caller.nacos) return by_key;
  return AdmitByNacosUser(state, *caller.nacos, nacos::Action::kRead, service, {}, by_key);
}

absl::StatusOr<Writer> AdmitRegistryWriter(const State& state, const Caller& caller,
                                           const ResourceName& service, const v1::Service* stored) {
  const Id owner = OwnerOf(state.access, service, stored);
  absl::StatusOr<Writer> by_key = AdmitByAccessKey(state, caller, owner, stored);
  if (!caller.nacos || (by_key.ok() && by_key->has_access_key)) return by_key;
  // Tried even where it is open, since the admin service may know of an owner that is not.
  // A later app of the same name does not take the service from its Nacos users.
  v1::Service new_one;
  new_one.set_app(owner.str());
  const v1::Service& target = stored == nullptr ? new_one : *stored;
  absl::Status by_user =
      AdmitByNacosUser(state, *caller.nacos, nacos::Action::kWrite, service, target,
                       by_key.ok() ? absl::PermissionDeniedError("") : by_key.status());
  if (by_user.ok()) return Writer{.app = Id(target.app()), .is_nacos_user = true};
  if (by_key.ok()) return by_key;
  return by_user;
}

void NoteRegistrant(const Caller& caller, const Writer& writer,
                    internal::v1::InstanceOperation::Register& request) {
  request.set_app(writer.app.str());
  request.set_by_nacos_user(writer.is_nacos_user);
  if (writer.has_access_key) return;
  request.set_keyless_caller(caller.address ? NetworkOf(caller.address->str())
                                            : "an unknown address");
}

}  // namespace serin::config
