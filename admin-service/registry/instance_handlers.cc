#include <string>
#include <vector>

#include "absl/strings/str_join.h"

#include "admin-service/core/conventions.h"
#include "admin-service/registry/effects.h"
#include "admin-service/registry/handlers.h"
#include "admin-service/registry/registrar.h"
#include "admin-service/registry/service_access.h"
#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/model/registry/instance.h"
#include "common/model/registry/names.h"

namespace serin::admin {
namespace {

// NOT_FOUND unless an instance is registered there.
absl::StatusOr<InstanceRecord> FindInstance(db::Transaction& tx, const StoredService& service,
                                            const ResourceName& name) {
  const std::string key = service.KeyOfInstance(name.instance);
  ASSIGN_OR_RETURN(const InstanceRecords records,
                   LoadInstanceRecords(tx, service.environment_id, {key}));
  if (!records.at(key).instance) return NotFound(name);
  return records.at(key);
}

// `before` has an instance. The audit trail names it as it is stored, however it was asked for.
absl::Status SaveInstance(Write& write, const LockedRegistry& registry,
                          const StoredService& service, const InstanceRecord& before,
                          const InstanceRecord& after) {
  ResourceName name = service.name;
  name.instance = Id(before.instance.value().id());
  write.SetAuditResource(name);
  const std::string key = service.KeyOfInstance(name.instance);
  return SaveInstanceRecords(registry, {{key, before}}, {{key, after}});
}

absl::Status RefuseEphemeral(const ResourceName& name, absl::string_view consequence) {
  return Error(reasons::kEphemeral, Describe(name), " is ephemeral, so ", consequence,
               "; drain it instead");
}

absl::StatusOr<v1::Instance> CreateInstance(Write& write,
                                            const v1::CreateInstanceRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, registry::ParseInstanceName(request.name()));
  InstanceRecord::Registration wanted;
  v1::Instance::Registration& registration = *wanted.mutable_registration();
  registration = request.registration();
  if (registration.lifetime() != v1::Instance::LIFETIME_UNSPECIFIED &&
      registration.lifetime() != v1::Instance::LIFETIME_PERSISTENT) {
    return Error(reasons::kInvalidField, "an ephemeral instance registers at a config service");
  }
  registration.set_lifetime(v1::Instance::LIFETIME_PERSISTENT);
  registration.DiscardUnknownFields();
  wanted.set_unhealthy(request.has_healthy() && !request.healthy());

  ASSIGN_OR_RETURN(const LockedRegistry registry, LockedRegistry::Lock(write, name));
  absl::StatusOr<StoredService> service =
      FindPermittedService(write, v1::PERMISSION_RELEASE, name, registry::Match::kExact);
  if (absl::IsNotFound(service.status())) {
    v1::Service fields;
    fields.set_closed_to_nacos_users(true);
    service = CreateServiceAs(write, registry, name, fields);
  }
  RETURN_IF_ERROR(service.status());
  ASSIGN_OR_RETURN(Registrar registrar, Registrar::Load(registry, {name}));
  if (registrar.record(service->KeyOfInstance(name.instance)).instance) return AlreadyExists(name);
  ASSIGN_OR_RETURN(const std::optional<absl::Status> refusal, registrar.Register(name, wanted, {}));
  if (refusal) return *refusal;
  RETURN_IF_ERROR(registrar.Save());
  DeclareChange(write, *service, absl::StrCat("add ", name.instance.str(), " to"),
                registration.Utf8DebugString());
  write.SetAuditResource(name);
  ASSIGN_OR_RETURN(const InstanceRecord record, FindInstance(write.tx(), *service, name));
  return record.Show(service->name);
}

absl::StatusOr<v1::Instance> GetInstance(Read& read, const v1::GetInstanceRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, registry::ParseInstanceName(request.name()));
  ASSIGN_OR_RETURN(const auto service, FindPermittedService(read, v1::PERMISSION_VIEW, name));
  ASSIGN_OR_RETURN(const InstanceRecord record, FindInstance(read.tx(), service, name));
  return record.Show(service.name);
}

absl::StatusOr<v1::ListInstancesResponse> ListInstances(Read& read,
                                                        const v1::ListInstancesRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.parent(), {NameKind::kService}));
  ASSIGN_OR_RETURN(const auto service, FindPermittedService(read, v1::PERMISSION_VIEW, name));
  return ListInstancePage(read.tx(), service, request);
}

absl::StatusOr<v1::Instance> UpdateInstance(Write& write,
                                            const v1::UpdateInstanceRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, registry::ParseInstanceName(request.name()));
  ASSIGN_OR_RETURN(const LockedRegistry registry, LockedRegistry::Lock(write, name));
  ASSIGN_OR_RETURN(const auto service, FindPermittedService(write, v1::PERMISSION_RELEASE, name));
  ASSIGN_OR_RETURN(const InstanceRecord before, FindInstance(write.tx(), service, name));
  RETURN_IF_ERROR(CheckEtag(request.etag(), before.Etag(), Describe(name)));

  InstanceRecord after = before;
  RETURN_IF_ERROR(after.EditOverlay(request.edit()));
  if (request.has_healthy()) {
    if (!after.is_persistent()) return RefuseEphemeral(name, "its health is whether it is alive");
    after.instance.value().set_healthy(request.healthy());
  }
  RETURN_IF_ERROR(SaveInstance(write, registry, service, before, after));
  DeclareEdit(write, service, {{"", before}}, {{"", after}}, name.instance.str(), request.edit());
  v1::Instance shown = after.Show(service.name);
  // The reply's revision if nothing changed.
  shown.set_revision(registry.revision);
  return shown;
}

absl::StatusOr<std::vector<std::string>> KeysOfBatch(
    db::Transaction& tx, const StoredService& service,
    const v1::BatchUpdateInstancesRequest& request) {
  if (request.all() != request.instances().empty()) {
    return Error(reasons::kInvalidField, "give either `instances` or `all`");
  }
  if (request.all()) return ListInstanceKeys(tx, service.id);
  RETURN_IF_ERROR(
      limits::CheckCount("instances", request.instances_size(), limits::kInstancesPerService));
  std::vector<std::string> keys;
  for (const std::string& id : request.instances()) {
    ASSIGN_OR_RETURN(const auto address, registry::InstanceAddress::Parse(id));
    keys.push_back(service.KeyOfInstance(address.id()));
  }
  return keys;
}

absl::StatusOr<v1::BatchUpdateInstancesResponse> BatchUpdateInstances(
    Write& write, const v1::BatchUpdateInstancesRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.parent(), {NameKind::kService}));
  RETURN_IF_ERROR(registry::CheckOverlay(request.edit().set()));
  ASSIGN_OR_RETURN(const LockedRegistry registry, LockedRegistry::Lock(write, name));
  ASSIGN_OR_RETURN(const auto service, FindPermittedService(write, v1::PERMISSION_RELEASE, name));
  ASSIGN_OR_RETURN(const auto keys, KeysOfBatch(write.tx(), service, request));
  ASSIGN_OR_RETURN(const InstanceRecords before,
                   LoadInstanceRecords(write.tx(), service.environment_id, keys));

  v1::BatchUpdateInstancesResponse response;
  response.set_revision(registry.revision);
  InstanceRecords after = before;
  for (auto& [key, record] : after) {
    if (!record.instance) continue;
    RETURN_IF_ERROR(Prefixed(record.instance->id(), record.EditOverlay(request.edit())));
    response.add_instances(record.instance->id());
  }
  RETURN_IF_ERROR(SaveInstanceRecords(registry, before, after));
  DeclareEdit(write, service, before, after,
              request.all() ? "every instance" : absl::StrJoin(request.instances(), ", "),
              request.edit());
  return response;
}

absl::StatusOr<v1::RegistryChange> DeleteInstance(Write& write,
                                                  const v1::DeleteInstanceRequest& request) {
  ASSIGN_OR_RETURN(const ResourceName name, registry::ParseInstanceName(request.name()));
  ASSIGN_OR_RETURN(const LockedRegistry registry, LockedRegistry::Lock(write, name));
  ASSIGN_OR_RETURN(const auto service, FindPermittedService(write, v1::PERMISSION_RELEASE, name,
                                                            registry::Match::kExact));
  ASSIGN_OR_RETURN(const InstanceRecord before, FindInstance(write.tx(), service, name));
  if (!before.is_persistent()) return RefuseEphemeral(name, "it would only come back");
  // An operator who removes it is done with its overlay too.
  RETURN_IF_ERROR(SaveInstance(write, registry, service, before, {}));
  DeclareChange(write, service, absl::StrCat("remove ", name.instance.str(), " from"));
  return v1::RegistryChange();
}

}  // namespace

void AddInstanceHandlers(Router& router) {
  router.AddAll(CreateInstance, GetInstance, ListInstances, UpdateInstance, BatchUpdateInstances,
                DeleteInstance);
}

}  // namespace serin::admin
