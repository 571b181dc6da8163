#include "admin-service/registry/registrar.h"

#include "admin-service/secrets/admission.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/registry/instance.h"
#include "common/model/registry/names.h"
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

}  // namespace

absl::StatusOr<Registrar> Registrar::Load(const LockedRegistry& registry,
                                          const std::vector<std::string>& keys,
                                          const std::set<std::string>& registrants) {
  ASSIGN_OR_RETURN(const InstanceRecords records,
                   LoadInstanceRecords(registry.tx, registry.environment_id, keys));
  Registrar registrar(registry, records);
  if (registrants.empty()) return registrar;

  std::set<std::string> wanted;
  for (const std::string& key : keys) wanted.emplace(registry::ServiceKeyIn(key));
  ASSIGN_OR_RETURN(registrar.services_, LoadServices(registry, {wanted.begin(), wanted.end()}));
  std::set<int64_t> service_ids;
  for (const auto& [key, stored] : registrar.services_) service_ids.insert(stored.id);
  ASSIGN_OR_RETURN(registrar.quotas_, Quotas::Load(registry, registrants, service_ids));
  return registrar;
}

absl::StatusOr<std::optional<absl::Status>> Registrar::Register(
    const ResourceName& name, const InstanceRecord::Registration& request, StreamRef from) {
  const auto outcome = [](const absl::Status& status) {
    return status.ok() ? std::nullopt : std::optional(status);
  };
  if (auto refusal = outcome(registry::CheckRegistration(request.registration()))) return refusal;
  InstanceRecord& stored = record(registry::InstanceKey(name));
  InstanceRecord wanted = stored;
  if (auto refusal = outcome(wanted.Register(name, request, std::move(from)))) return refusal;
  const absl::Status room = AdmitAndCharge(name, request, wanted);
  if (HasReason(room, reasons::kLimitExceeded) || HasReason(room, reasons::kAccessKeyNeeded)) {
    return outcome(room);
  }
  RETURN_IF_ERROR(room);
  stored = std::move(wanted);
  return std::nullopt;
}

absl::Status Registrar::AdmitAndCharge(const ResourceName& name,
                                       const InstanceRecord::Registration& request,
                                       InstanceRecord& wanted) {
  const std::string service_key = registry::ServiceKey(name);
  if (!services_.contains(service_key)) RETURN_IF_ERROR(AddService(name, request));
  const StoredService& service = services_.at(service_key);
  RETURN_IF_ERROR(Admit(request, service.service));
  wanted.service_id = service.id;

  const std::string key = registry::InstanceKey(name);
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

absl::Status Registrar::AddService(const ResourceName& name,
                                   const InstanceRecord::Registration& request) {
  const std::string registrant = RegistrantOf(request);
  RETURN_IF_ERROR(quotas_.CheckRoomForService(registrant));
  RETURN_IF_ERROR(quotas_.CheckRoomForInstance(registrant, /*service_id=*/0));
  v1::Service service;
  ASSIGN_OR_RETURN(*service.mutable_app(), DefaultAppOf(registry_->tx, name, Id(request.app())));
  RETURN_IF_ERROR(Admit(request, service));
  ASSIGN_OR_RETURN(services_[registry::ServiceKey(name)],
                   InsertService(*registry_, name, service, registrant, /*kept=*/false));
  quotas_.AddService(registrant);
  return absl::OkStatus();
}

// A config replica has admitted the client to the request's app. It may not have known whose the
// service is: it has no list of apps, and may be behind.
absl::Status Registrar::Admit(const InstanceRecord::Registration& request,
                              const v1::Service& service) {
  const Id owner(service.app());
  const bool is_operator = RegistrantOf(request).empty();
  if (is_operator || (!owner.empty() && owner == Id(request.app())) ||
      registry::IsSharedByAllApps(service)) {
    return absl::OkStatus();
  }
  if (!is_open_.contains(owner.key())) {
    ASSIGN_OR_RETURN(is_open_[owner.key()], IsOpenToRegistrants(*registry_, owner));
  }
  return is_open_.at(owner.key()) ? absl::OkStatus() : registry::ClosedToRegistrant(service.app());
}

}  // namespace serin::admin
