#include "admin-service/registry/registrar.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/registry/instance.h"
#include "common/model/registry/service.h"

namespace serin::admin {
namespace {

// As Registrar::Register returns it.
absl::StatusOr<std::optional<absl::Status>> RefusalOrError(const absl::Status& status) {
  if (HasReason(status, reasons::kLimitExceeded) || HasReason(status, reasons::kAccessKeyNeeded)) {
    return std::optional(status);
  }
  return status;
}

}  // namespace

absl::StatusOr<Registrar> Registrar::Load(const LockedRegistry& registry,
                                          const std::vector<ResourceName>& names,
                                          std::vector<std::string> keys,
                                          const std::set<std::string>& registrants) {
  ASSIGN_OR_RETURN(auto services,
                   StoredServices::Load(registry.tx, registry.environment_id, names));
  std::set<int64_t> service_ids;
  for (const ResourceName& name : names) {
    if (const StoredService* service = services.Find(name, registry::Match::kExact)) {
      service_ids.insert(service->id);
      keys.push_back(service->KeyOfInstance(name.instance));
    }
  }
  ASSIGN_OR_RETURN(const InstanceRecords records,
                   LoadInstanceRecords(registry.tx, registry.environment_id, keys));
  ASSIGN_OR_RETURN(Quotas quotas, Quotas::Load(registry, registrants, service_ids));
  return Registrar(registry, std::move(services), records, std::move(quotas));
}

absl::StatusOr<std::optional<absl::Status>> Registrar::Register(
    const ResourceName& name, const InstanceRecord::Registration& request, StreamRef from) {
  const auto outcome = [](const absl::Status& status) {
    return status.ok() ? std::nullopt : std::optional(status);
  };
  if (auto refusal = outcome(registry::CheckRegistration(request.registration()))) return refusal;
  const absl::StatusOr<const StoredService*> service = FindOrAddService(name, request);
  if (!service.ok()) return RefusalOrError(service.status());
  const std::string key = KeyOfRecord(**service, name);
  InstanceRecord wanted = record(key);
  if (auto refusal = outcome(wanted.Register(name, request, std::move(from)))) return refusal;
  if (const absl::Status room = AdmitAndCharge(**service, key, request, wanted); !room.ok()) {
    return RefusalOrError(room);
  }
  record(key) = std::move(wanted);
  return std::nullopt;
}

InstanceRecord* Registrar::Find(const ResourceName& name) {
  const StoredService* service = services_.Find(name, registry::Match::kExact);
  return service == nullptr ? nullptr : &record(KeyOfRecord(*service, name));
}

std::string Registrar::KeyOfRecord(const StoredService& service, const ResourceName& name) {
  std::string key = service.KeyOfInstance(name.instance);
  before_.try_emplace(key);
  records_.try_emplace(key);
  return key;
}

absl::StatusOr<const StoredService*> Registrar::FindOrAddService(
    const ResourceName& name, const InstanceRecord::Registration& request) {
  if (const StoredService* found = services_.Find(name, registry::Match::kExact)) return found;
  const std::string registrant = RegistrantOf(request);
  RETURN_IF_ERROR(quotas_.CheckRoomForService(registrant));
  RETURN_IF_ERROR(quotas_.CheckRoomForInstance(registrant, /*service_id=*/0));
  v1::Service service;
  if (const StoredService* other = services_.FindOtherSpelling(name)) {
    service.set_app(other->service.app());
    service.set_closed_to_nacos_users(other->service.closed_to_nacos_users() &&
                                      !registry::IsSharedByAllApps(other->service));
  } else {
    ASSIGN_OR_RETURN(*service.mutable_app(), DefaultAppOf(registry_->tx, name, Id(request.app())));
  }
  RETURN_IF_ERROR(admission_.Admit(request, service));
  quotas_.AddService(registrant);
  return services_.Insert(*registry_, name, service, registrant, /*kept=*/false);
}

absl::Status Registrar::AdmitAndCharge(const StoredService& service, const std::string& key,
                                       const InstanceRecord::Registration& request,
                                       InstanceRecord& wanted) {
  RETURN_IF_ERROR(admission_.Admit(request, service.service));
  ASSIGN_OR_RETURN(const bool outlasts_closing,
                   admission_.OutlastsClosing(request, service.name, service.service));
  wanted.instance.value().set_outlasts_closing(outlasts_closing);
  wanted.service_id = service.id;

  const std::string registrant = RegistrantOf(request);
  const bool is_new = !records_.at(key).instance && !before_.at(key).instance;
  // An existing instance without a registrant stays outside every quota.
  if (!is_new && (wanted.registrant.empty() || wanted.registrant == registrant)) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(quotas_.CheckRoomForInstance(registrant, service.id));
  quotas_.AddInstance(registrant, service.id);
  wanted.registrant = registrant;
  return absl::OkStatus();
}

}  // namespace serin::admin
