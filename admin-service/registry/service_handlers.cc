#include <string>

#include "admin-service/core/conventions.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/registry/effects.h"
#include "admin-service/registry/handlers.h"
#include "admin-service/registry/service_access.h"
#include "common/base/error.h"
#include "common/model/registry/service.h"

namespace serin::admin {
namespace {

absl::StatusOr<ResourceName> ParseServiceName(const std::string& text) {
  return ResourceName::Parse(text, {NameKind::kService});
}

// A rollout undoes only the split that it made, so one that somebody changes is no longer its own.
void KeepSplitOwner(const v1::Service::Split& before, v1::Service& service) {
  if (!service.has_split()) return;
  v1::Service::Split& split = *service.mutable_split();
  const bool same = split.key() == before.key() && split.value() == before.value() &&
                    split.percent() == before.percent();
  split.set_rollout(same ? before.rollout() : "");
}

absl::StatusOr<v1::Service> CreateService(Write& write, const v1::CreateServiceRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseServiceName(request.name()));
  v1::Service service = request.service();
  service.DiscardUnknownFields();
  service.set_closed_to_nacos_users(!request.for_nacos_users());
  KeepSplitOwner({}, service);
  RETURN_IF_ERROR(registry::CheckService(service));
  ASSIGN_OR_RETURN(const LockedRegistry registry, LockedRegistry::Lock(write, name));
  ASSIGN_OR_RETURN(const StoredService stored, CreateServiceAs(write, registry, name, service));
  DeclareSettings(write, nullptr, stored);
  return stored.service;
}

absl::StatusOr<v1::Service> GetService(Read& read, const v1::GetServiceRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseServiceName(request.name()));
  ASSIGN_OR_RETURN(const auto stored, FindPermittedService(read, v1::PERMISSION_VIEW, name));
  return stored.service;
}

absl::StatusOr<v1::ListServicesResponse> ListServices(Read& read,
                                                      const v1::ListServicesRequest& request) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(request.parent(), {NameKind::kEnvironment}));
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(read.tx(), name));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::ListServicesResponse page;
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListServicePage(read.tx(), env, request, [&](const StoredService& stored) {
                     if (!rights.Allows(v1::PERMISSION_VIEW, stored.scope())) return false;
                     *page.add_services() = stored.service;
                     return true;
                   }));
  return page;
}

absl::StatusOr<v1::Service> UpdateService(Write& write, const v1::UpdateServiceRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseServiceName(request.service().name()));
  ASSIGN_OR_RETURN(const LockedRegistry registry, LockedRegistry::Lock(write, name));
  ASSIGN_OR_RETURN(const auto before, FindPermittedService(write, v1::PERMISSION_RELEASE, name));
  RETURN_IF_ERROR(CheckEtag(request.service().etag(), before.service.etag(), Describe(name)));

  StoredService after = before;
  v1::Service& service = after.service;
  RETURN_IF_ERROR(ApplyUpdate(request.update_mask(), request.service(),
                              {"app", "metadata", "protect_threshold", "selector", "split"},
                              service));
  for (const std::string& key : request.clear_keys()) service.mutable_metadata()->erase(key);
  for (const auto& [key, value] : request.set_metadata()) {
    (*service.mutable_metadata())[key] = value;
  }
  KeepSplitOwner(before.service.split(), service);
  RETURN_IF_ERROR(registry::CheckService(service));
  if (service.split().rollout() != before.service.split().rollout()) {
    RETURN_IF_ERROR(CheckSplitIsFree(write.tx(), before));
  }
  if (after.scope() == before.scope()) {
    service.set_app(before.service.app());
  } else {
    RETURN_IF_ERROR(RequirePermission(write, v1::PERMISSION_MANAGE,
                                      {.app = before.scope().app, .env = name.env}));
    ASSIGN_OR_RETURN(*service.mutable_app(),
                     PermittedApp(write, v1::PERMISSION_MANAGE, service.app(), name));
  }
  ASSIGN_OR_RETURN(const StoredService saved, SaveService(registry, after));
  DeclareSettings(write, &before, saved);
  return saved.service;
}

absl::StatusOr<v1::RegistryChange> DeleteService(Write& write,
                                                 const v1::DeleteServiceRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseServiceName(request.name()));
  ASSIGN_OR_RETURN(const LockedRegistry registry, LockedRegistry::Lock(write, name));
  ASSIGN_OR_RETURN(const auto stored, FindPermittedService(write, v1::PERMISSION_RELEASE, name,
                                                           registry::Match::kExact));
  if (const int count = stored.service.instance_count(); count > 0) {
    return Error(reasons::kInUse, Describe(name), " still has ", count,
                 count == 1 ? " instance" : " instances");
  }
  RETURN_IF_ERROR(CheckSplitIsFree(write.tx(), stored));
  RETURN_IF_ERROR(RemoveService(registry, stored));
  DeclareChange(write, stored, "delete");
  return v1::RegistryChange();
}

}  // namespace

void AddServiceHandlers(Router& router) {
  router.AddAll(CreateService, GetService, ListServices, UpdateService, DeleteService);
}

}  // namespace serin::admin
