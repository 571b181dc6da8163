#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"

// What a change request was made on. Once any of it changes, the request is stale.
namespace serin::admin {

// Text that differs whenever the namespace's release does, or the branch's, its parent's or its
// rules, or what the workload is to run. Empty for anything else, and for what does not exist.
absl::StatusOr<std::string> FingerprintOf(db::Transaction& tx, const ResourceName& name);

// Keeps the fingerprints and drafts of `names` as they are until the commit.
absl::Status LockResources(db::Transaction& tx, const std::vector<ResourceName>& names);

}  // namespace serin::admin
