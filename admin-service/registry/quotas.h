#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/status/statusor.h"

#include "admin-service/registry/locked_registry.h"
#include "serin/internal/v1/registry.pb.h"

// Each service and instance counts against its registrant alone, so nobody can use up what another
// needs. A registrant is an app that has shown its access key, or else the address of the caller.
namespace serin::admin {

std::string RegistrantFor(const Id& app);
// Empty for an operator.
std::string RegistrantOf(const internal::v1::InstanceOperation::Register& request);

// How many services and instances some registrants have, counted once for a batch of registrations.
class Quotas {
 public:
  // `service_ids` are the existing services that may get instances.
  static absl::StatusOr<Quotas> Load(const LockedRegistry& registry,
                                     const std::set<std::string>& registrants,
                                     const std::set<int64_t>& service_ids);

  // Each gives LIMIT_EXCEEDED if the registrant has no room for one more. 0 is a new service's id.
  absl::Status CheckRoomForService(const std::string& registrant) const;
  absl::Status CheckRoomForInstance(const std::string& registrant, int64_t service_id) const;

  void AddService(const std::string& registrant) { ++services_[registrant]; }
  void AddInstance(const std::string& registrant, int64_t service_id);

 private:
  std::map<std::string, size_t> services_;
  // An app's instances are counted for each service, and a caller's all together, under the id 0.
  std::map<std::pair<std::string, int64_t>, size_t> instances_;
};

}  // namespace serin::admin
