#pragma once

#include <cstdint>
#include <functional>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/context.h"

namespace serin::admin {

// An environment's registry, locked for one transaction. One lock for all of it costs little: its
// writers all need the revision counter anyway, and registrations come in batches.
struct LockedRegistry {
  using Announce = std::function<void(changelog::Entry)>;

  static absl::StatusOr<LockedRegistry> Lock(db::Transaction& tx, const EnvironmentRecord& env,
                                             Announce announce);
  // Locks the registry of `name`'s environment, to change the service that `name` is or is in.
  static absl::StatusOr<LockedRegistry> Lock(Write& write, const ResourceName& name);

  db::Transaction& tx;
  int64_t environment_id;
  Id environment;
  // Before this transaction's changes.
  int64_t revision;
  Announce announce;
};

}  // namespace serin::admin
