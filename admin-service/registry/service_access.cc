#include "admin-service/registry/service_access.h"

#include <utility>

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/core/conventions.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/registry/quotas.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::StatusOr<StoredService> FindPermittedService(const Read& read, v1::Permission permission,
                                                   const ResourceName& name,
                                                   registry::Match match) {
  ASSIGN_OR_RETURN(StoredService stored, FindService(read.tx(), name, match));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  RETURN_IF_ERROR(rights.Require(permission, stored.scope()));
  return stored;
}

absl::StatusOr<StoredService> CreateServiceAs(const Read& read, const LockedRegistry& registry,
                                              const ResourceName& name, v1::Service service) {
  ASSIGN_OR_RETURN(const std::string namesake, DefaultAppOf(read.tx(), name));
  if (!namesake.empty()) {
    RETURN_IF_ERROR(PermittedApp(read, v1::PERMISSION_RELEASE, namesake, name).status());
  }
  ASSIGN_OR_RETURN(auto services, StoredServices::Load(read.tx(), registry.environment_id, {name}));
  if (services.Find(name, registry::Match::kExact) != nullptr) return AlreadyExists(name.Service());
  std::string app = namesake;
  if (const StoredService* other = services.FindOtherSpelling(name)) {
    app = other->service.app();
    RETURN_IF_ERROR(
        RequirePermission(read, v1::PERMISSION_RELEASE, {.app = Id(app), .env = name.env}));
  }
  if (!service.app().empty()) app = service.app();
  ASSIGN_OR_RETURN(*service.mutable_app(), PermittedApp(read, v1::PERMISSION_RELEASE, app, name));
  const std::string registrant = RegistrantFor(Id(service.app()));
  ASSIGN_OR_RETURN(const Quotas quotas, Quotas::Load(registry, {registrant}, {}));
  RETURN_IF_ERROR(quotas.CheckRoomForService(registrant));
  ASSIGN_OR_RETURN(const StoredService* stored,
                   services.Insert(registry, name, std::move(service), registrant, /*kept=*/true));
  return *stored;
}

absl::StatusOr<std::string> PermittedApp(const Read& read, v1::Permission permission,
                                         const std::string& app, const ResourceName& service) {
  ResourceName place{.env = service.env};
  if (!app.empty()) {
    ASSIGN_OR_RETURN(place.app, Id::Parse(IdKind::kApp, app));
  }
  RETURN_IF_ERROR(RequirePermission(read, permission, place));
  if (app.empty()) return "";
  ASSIGN_OR_RETURN(const AppRecord record, FindApp(read.tx(), place));
  return record.name.app.str();
}

absl::Status CheckSplitIsFree(db::Transaction& tx, const StoredService& stored) {
  return CheckRolloutHasEnded(tx, "the traffic split of " + Describe(stored.name),
                              stored.service.split().rollout());
}

}  // namespace serin::admin
