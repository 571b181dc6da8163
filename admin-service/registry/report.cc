#include "admin-service/registry/report.h"

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "admin-service/registry/registrar.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/registry/names.h"

namespace serin::admin {
namespace {

using internal::v1::InstanceOperation;

void ApplyTransition(Liveness::Health health, InstanceRecord& record) {
  if (health == Liveness::Health::kRemoved) {
    record.RemoveInstance();
  } else if (record.instance) {
    record.instance->set_healthy(health == Liveness::Health::kHealthy);
  }
}

absl::StatusOr<std::optional<absl::Status>> ApplyOperation(Registrar& registrar,
                                                           const ResourceName& name,
                                                           const InstanceOperation& operation,
                                                           const std::string& replica_id) {
  StreamRef stream;
  if (!operation.claim().empty()) stream = {operation.claim(), operation.attempt(), replica_id};
  if (operation.has_add()) return registrar.Register(name, operation.add(), std::move(stream));
  InstanceRecord* record = registrar.Find(name);
  if (operation.has_update()) {
    const absl::Status status = record == nullptr
                                    ? registry::InstanceNotRegistered(name)
                                    : record->Update(name, operation.update().fields());
    return status.ok() ? std::nullopt : std::optional(status);
  }
  if (record == nullptr) return std::nullopt;
  if (operation.has_remove()) record->Deregister(operation.remove());
  if (operation.has_disconnect()) record->Disconnect(stream);
  return std::nullopt;
}

}  // namespace

absl::StatusOr<InstanceRecords> ApplyReport(const LockedRegistry& registry,
                                            const std::vector<Liveness::Transition>& transitions,
                                            const internal::v1::ReportInstancesRequest& request,
                                            internal::v1::ReportInstancesResponse& response) {
  std::vector<absl::StatusOr<ResourceName>> names;
  std::vector<ResourceName> valid_names;
  std::set<std::string> registrants;
  for (const InstanceOperation& operation : request.operations()) {
    const auto& name = names.emplace_back(registry::ParseInstanceName(operation.instance()));
    if (name.ok()) valid_names.push_back(*name);
    if (operation.has_add()) registrants.insert(RegistrantOf(operation.add()));
  }
  ASSIGN_OR_RETURN(Registrar registrar,
                   Registrar::Load(registry, valid_names,
                                   ToVector(transitions, &Liveness::Transition::key), registrants));

  for (const auto& [key, health] : transitions) ApplyTransition(health, registrar.record(key));
  for (int i = 0; i < request.operations_size(); ++i) {
    std::optional<absl::Status> refused = names[i].status();
    if (names[i].ok()) {
      ASSIGN_OR_RETURN(refused, ApplyOperation(registrar, *names[i], request.operations(i),
                                               request.replica_id()));
    }
    if (!refused) continue;
    auto& refusal = *response.add_refusals();
    refusal.set_operation(i);
    refusal.set_code(refused->raw_code());
    refusal.set_reason(ReasonOf(*refused));
    refusal.set_message(std::string(refused->message()));
  }
  RETURN_IF_ERROR(registrar.Save());
  return registrar.records();
}

}  // namespace serin::admin
