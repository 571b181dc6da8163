#include "admin-service/registry/registrant_admission.h"

#include "admin-service/nacos/store.h"
#include "admin-service/registry/quotas.h"
#include "admin-service/secrets/admission.h"
#include "common/base/macros.h"
#include "common/model/registry/service.h"

namespace serin::admin {
namespace {

// An empty `app`, or one that has been deleted, follows the environment.
absl::StatusOr<bool> IsOpenToRegistrants(const LockedRegistry& registry, const Id& app) {
  ASSIGN_OR_RETURN(const EnvironmentRecord env,
                   FindEnvironment(registry.tx, {.env = registry.environment}));
  const absl::StatusOr<AppRecord> found =
      app.empty() ? absl::NotFoundError("") : FindApp(registry.tx, {.app = app});
  if (absl::IsNotFound(found.status())) return !env.resource.require_access_key();
  RETURN_IF_ERROR(found.status());
  ASSIGN_OR_RETURN(const Admission admission, Admission::Load(registry.tx, *found, env));
  return admission.openness().is_open();
}

absl::StatusOr<NacosStore> NacosStoreOf(const LockedRegistry& registry) {
  return NacosStore::Find(registry.tx, {.env = registry.environment});
}

}  // namespace

absl::Status RegistrantAdmission::Admit(const Request& request, const v1::Service& service) {
  const Id owner(service.app());
  const bool is_operator = RegistrantOf(request).empty();
  if (is_operator || (!owner.empty() && owner == Id(request.app())) ||
      registry::IsSharedByAllApps(service)) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const bool as_nacos_user, IsAdmittedAsNacosUser(request, service));
  if (as_nacos_user) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool is_open, IsOpen(owner));
  if (is_open) return absl::OkStatus();
  return request.by_nacos_user() ? registry::ClosedToNacosUser(service.app())
                                 : registry::ClosedToRegistrant(service.app());
}

absl::StatusOr<bool> RegistrantAdmission::OutlastsClosing(const Request& request,
                                                          const ResourceName& name,
                                                          const v1::Service& service) {
  ASSIGN_OR_RETURN(const bool as_nacos_user, IsAdmittedAsNacosUser(request, service));
  if (!as_nacos_user || service.app().empty()) return as_nacos_user;
  // Closing an app turns away those who have not signed in, and the client may be one of them.
  if (!anonymous_) {
    ASSIGN_OR_RETURN(const NacosStore store, NacosStoreOf(*registry_));
    ASSIGN_OR_RETURN(const auto user,
                     store.FindUser(registry_->tx, std::string(nacos::kAnonymous)));
    anonymous_ = user ? user->user() : v1::NacosUser();
  }
  return !nacos::MayUseService(*anonymous_, nacos::Action::kWrite, name);
}

absl::StatusOr<bool> RegistrantAdmission::IsAdmittedAsNacosUser(const Request& request,
                                                                const v1::Service& service) {
  if (!request.by_nacos_user()) return false;
  const Id owner(service.app());
  if (owner.empty()) return registry::IsSharedByNacosUsers(service);
  if (!is_from_nacos_.contains(owner.key())) {
    ASSIGN_OR_RETURN(const NacosStore store, NacosStoreOf(*registry_));
    ASSIGN_OR_RETURN(is_from_nacos_[owner.key()], store.IsAppFromNacos(registry_->tx, owner));
  }
  return is_from_nacos_.at(owner.key());
}

absl::StatusOr<bool> RegistrantAdmission::IsOpen(const Id& app) {
  if (!is_open_.contains(app.key())) {
    ASSIGN_OR_RETURN(is_open_[app.key()], IsOpenToRegistrants(*registry_, app));
  }
  return is_open_.at(app.key());
}

}  // namespace serin::admin
