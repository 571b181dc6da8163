#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/registry/instance_record.h"
#include "admin-service/registry/locked_registry.h"
#include "admin-service/registry/service_store.h"

namespace serin::admin {

// By the instances' keys.
using InstanceRecords = std::map<std::string, InstanceRecord>;

// Returns a record for each key, which is empty if nothing is stored there.
absl::StatusOr<InstanceRecords> LoadInstanceRecords(db::Transaction& tx, int64_t environment_id,
                                                    const std::vector<std::string>& keys);
// Does not load their overlays.
absl::StatusOr<InstanceRecords> LoadEphemeralInstances(const LockedRegistry& registry);
absl::StatusOr<std::vector<std::string>> ListInstanceKeys(db::Transaction& tx, int64_t service_id);
absl::StatusOr<v1::ListInstancesResponse> ListInstancePage(db::Transaction& tx,
                                                           const StoredService& service,
                                                           const v1::ListInstancesRequest& request);

// Stores what differs between `before` and `after`, which have the same keys, in a few statements
// however many records there are. Announces only what subscribers could notice.
absl::Status SaveInstanceRecords(const LockedRegistry& registry, const InstanceRecords& before,
                                 const InstanceRecords& after);

}  // namespace serin::admin
