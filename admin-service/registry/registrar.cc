#include "admin-service/registry/registrar.h"

#include <set>

#include "common/model/limits.h"
#include "common/registry/instance.h"
#include "common/registry/keys.h"
#include "common/status/error.h"
#include "common/status/macros.h"

namespace serin::admin {

absl::StatusOr<Registrar> Registrar::Load(const LockedRegistry& registry,
                                          const std::vector<std::string>& keys) {
  ASSIGN_OR_RETURN(const Slots slots, LoadSlots(registry.tx, registry.environment_id, keys));
  // Only an instance that is new needs its service.
  std::set<std::string> wanted;
  for (const auto& [key, slot] : slots) {
    if (!slot.instance) wanted.emplace(registry::ServiceKeyIn(key));
  }
  ASSIGN_OR_RETURN(auto services, LoadServices(registry, {wanted.begin(), wanted.end()}));
  return Registrar(registry, slots, std::move(services));
}

absl::StatusOr<std::optional<absl::Status>> Registrar::Register(const ResourceName& name,
                                                                const Slot::Registration& request,
                                                                Holder from) {
  const auto outcome = [](const absl::Status& status) {
    return status.ok() ? std::nullopt : std::optional(status);
  };
  if (auto refusal = outcome(registry::CheckRegistration(request.registration()))) return refusal;
  const std::string key = registry::InstanceKey(name);
  Slot& wanted = slot(key);
  if (!wanted.instance && !before_.at(key).instance) {
    const std::string service_key = registry::ServiceKey(name);
    if (!services_.contains(service_key)) {
      const absl::Status added = AddService(name, request.app());
      if (HasReason(added, reasons::kLimitExceeded)) return outcome(added);
      RETURN_IF_ERROR(added);
    }
    StoredService& stored = services_.at(service_key);
    const int count = stored.service.instance_count() + 1;
    if (auto refusal = outcome(
            limits::CheckCount("instances of a service", count, limits::kInstancesPerService))) {
      return refusal;
    }
    stored.service.set_instance_count(count);
    wanted.service_id = stored.id;
  }
  return outcome(wanted.Register(name, request, std::move(from)));
}

absl::Status Registrar::AddService(const ResourceName& name, const std::string& client_app) {
  if (!service_count_) {
    ASSIGN_OR_RETURN(service_count_, CountServices(*registry_));
  }
  RETURN_IF_ERROR(CheckRoomForService(*service_count_));
  v1::Service service;
  ASSIGN_OR_RETURN(
      *service.mutable_app(),
      DefaultAppOf(registry_->tx, name, Id::Parse(IdKind::kApp, client_app).value_or(Id())));
  ASSIGN_OR_RETURN(services_[registry::ServiceKey(name)],
                   InsertService(*registry_, name, service, /*kept=*/false));
  ++*service_count_;
  return absl::OkStatus();
}

}  // namespace serin::admin
