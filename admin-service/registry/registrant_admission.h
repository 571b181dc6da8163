#pragma once

#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/registry/locked_registry.h"
#include "common/model/nacos/users.h"
#include "serin/internal/v1/registry.pb.h"

namespace serin::admin {

// Checks again who may register in a service, for one batch. A config replica has admitted each
// client, but may not have known whose the service is: it has no list of apps, and may be behind.
class RegistrantAdmission {
 public:
  using Request = internal::v1::InstanceOperation::Register;

  // `registry` must outlive it.
  explicit RegistrantAdmission(const LockedRegistry& registry) : registry_(&registry) {}

  // Refuses with ACCESS_KEY_NEEDED.
  absl::Status Admit(const Request& request, const v1::Service& service);
  // Whether the client is sure to stay admitted without an access key, whatever is closed.
  absl::StatusOr<bool> OutlastsClosing(const Request& request, const ResourceName& name,
                                       const v1::Service& service);

 private:
  absl::StatusOr<bool> IsAdmittedAsNacosUser(const Request& request, const v1::Service& service);
  absl::StatusOr<bool> IsOpen(const Id& app);

  const LockedRegistry* registry_;
  // By the app's key.
  std::map<std::string, bool> is_open_;
  std::map<std::string, bool> is_from_nacos_;
  // Unset until it is read. It has no permissions if there is no such user.
  std::optional<v1::NacosUser> anonymous_;
};

}  // namespace serin::admin
