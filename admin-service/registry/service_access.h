#pragma once

#include "absl/status/statusor.h"

#include "admin-service/registry/service_store.h"
#include "serin/v1/authorization.pb.h"

// Who may see or change a service. The portal cannot check that, since a service's name does not
// say which app owns it.
namespace serin::admin {

// The service that `name` is or is in, if the caller has `permission` on its app.
absl::StatusOr<StoredService> FindPermittedService(
    const Read& read, v1::Permission permission, const ResourceName& name,
    registry::Match match = registry::Match::kOrOtherCase);

// Adds a service as an operator, who must be a releaser of its app, of the app of its name, and of
// the app that has the name in another letter case.
absl::StatusOr<StoredService> CreateServiceAs(const Read& read, const LockedRegistry& registry,
                                              const ResourceName& name, v1::Service service);

// The stored spelling of `app`, if the caller has `permission` on it in the environment of
// `service`. An empty `app` needs the permission on every app.
absl::StatusOr<std::string> PermittedApp(const Read& read, v1::Permission permission,
                                         const std::string& app, const ResourceName& service);

// ROLLOUT_IN_PROGRESS while the rollout that set the service's split has not ended. Until then
// nobody else may change the split or delete the service, so that its undo is always right.
absl::Status CheckSplitIsFree(db::Transaction& tx, const StoredService& stored);

}  // namespace serin::admin
