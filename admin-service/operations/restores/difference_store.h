#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/core/paging.h"
#include "serin/v1/restores.pb.h"

namespace serin::admin::restores {

// Something that waits for a restore to be settled: an entry of the change log that the database
// has lost, or a rollout, change request or workload that is paused.
struct Difference {
  int64_t environment_id = 0;
  Id env;
  std::string group;
  std::string key;
  // For a public namespace, this is the environment's name until a replica has said who owns it.
  ResourceName name;
};

// A filter for differences. An empty `app` or `environment` matches all.
absl::StatusOr<ResourceName> ParseFilter(const std::string& app, const std::string& environment);

// Public namespaces come first, since overrides need them, and what is paused comes last.
absl::StatusOr<std::vector<Difference>> LockDifferences(db::Transaction& tx,
                                                        const ResourceName& filter);
absl::StatusOr<std::string> ListDifferencePage(db::Transaction& tx, const ResourceName& filter,
                                               const v1::ListRestoreDifferencesRequest& request,
                                               AddToPage<const Difference&> add);

absl::Status AddPaused(db::Transaction& tx, int64_t environment_id, const ResourceName& name);
absl::Status Forget(db::Transaction& tx, const Difference& difference);

}  // namespace serin::admin::restores
