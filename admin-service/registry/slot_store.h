#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/registry/locked_registry.h"
#include "admin-service/registry/service_store.h"
#include "admin-service/registry/slot.h"

namespace serin::admin {

// By the instances' keys.
using Slots = std::map<std::string, Slot>;

// Has a slot for each key, which is empty if nothing is stored there.
absl::StatusOr<Slots> LoadSlots(db::Transaction& tx, int64_t environment_id,
                                const std::vector<std::string>& keys);
// Without their overlays.
absl::StatusOr<Slots> LoadEphemeralInstances(const LockedRegistry& registry);
absl::StatusOr<std::vector<std::string>> ListInstanceKeys(db::Transaction& tx, int64_t service_id);
absl::StatusOr<v1::ListInstancesResponse> ListInstancePage(db::Transaction& tx,
                                                           const StoredService& service,
                                                           const v1::ListInstancesRequest& request);

// Stores what differs between the two, which have the same keys, in a few statements however many
// they are. Announces only what subscribers could notice.
absl::Status SaveSlots(const LockedRegistry& registry, const Slots& before, const Slots& after);

}  // namespace serin::admin
