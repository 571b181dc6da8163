#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/core/paging.h"
#include "admin-service/registry/locked_registry.h"
#include "common/model/registry/names.h"
#include "common/model/registry/service_index.h"
#include "common/model/scope.h"
#include "serin/v1/registry.pb.h"

namespace serin::admin {

struct StoredService {
  // The scope in which permissions on the service are checked.
  Scope scope() const { return {.app = Id(service.app()), .env = name.env}; }
  std::string KeyOfInstance(const Id& instance) const {
    return registry::InstanceKeyUnder(key, instance);
  }

  int64_t id = 0;
  int64_t environment_id = 0;
  // As in the change log.
  std::string key;
  // As it was spelled at creation.
  ResourceName name;
  v1::Service service;
};

// The services that some names could mean, in any letter case. Their instances are not counted.
class StoredServices {
 public:
  // Here and below, a name is that of a service or of an instance of it.
  static absl::StatusOr<StoredServices> Load(db::Transaction& tx, int64_t environment_id,
                                             const std::vector<ResourceName>& names);

  // Both are null if there is none.
  const StoredService* Find(const ResourceName& name, registry::Match match) const;
  // For a name that is new: a service in another letter case, which not every app may register in.
  // A new service would take over some of its look-ups, so it belongs to the same app.
  const StoredService* FindOtherSpelling(const ResourceName& name) const;

  // For a name that has no exact match. A service that is not `kept` is removed some time after its
  // last instance. SaveService makes it kept.
  absl::StatusOr<const StoredService*> Insert(const LockedRegistry& registry,
                                              const ResourceName& name, v1::Service service,
                                              const std::string& registrant, bool kept);

 private:
  absl::StatusOr<const StoredService*> Add(const db::Row& row);

  registry::ServiceIndex index_;
  std::map<std::string, StoredService> by_key_;
};

// The service that `name` is, or is in. For an instance's name, its instances are not counted.
absl::StatusOr<StoredService> FindService(db::Transaction& tx, const ResourceName& name,
                                          registry::Match match = registry::Match::kOrOtherCase);
// Passes `add` each service; one that it declines takes no room on the page. Returns the next
// page's token.
absl::StatusOr<std::string> ListServicePage(db::Transaction& tx, const EnvironmentRecord& env,
                                            const v1::ListServicesRequest& request,
                                            AddToPage<const StoredService&> add);

// The app that a new service belongs to: the one of its name, or else `otherwise` if that exists,
// or else none.
absl::StatusOr<std::string> DefaultAppOf(db::Transaction& tx, const ResourceName& service,
                                         const Id& otherwise = {});

absl::StatusOr<StoredService> SaveService(const LockedRegistry& registry,
                                          const StoredService& stored);
// Also removes the overlays that the service's instances have left.
absl::Status RemoveService(const LockedRegistry& registry, const StoredService& stored);

// Removes what instances have left behind for longer than `retention`: their overlays, and services
// that only they had made. Also drops the log's deletions from before `old_revision`.
absl::Status Sweep(const LockedRegistry& registry, absl::Duration retention, int64_t old_revision);

}  // namespace serin::admin
