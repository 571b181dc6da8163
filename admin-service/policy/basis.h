#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"

// A change request's basis: the resources that it was opened against. Once any of them changes, the
// request is stale.
namespace serin::admin {

// Text that changes whenever the resource does. That covers a namespace's release; a branch's
// release, its rules and its parent's release; and what a workload is to run. Empty for any other
// kind of resource, and for one that does not exist.
absl::StatusOr<std::string> FingerprintOf(db::Transaction& tx, const ResourceName& name);

// Locks the namespaces, branches and workloads among `names`, so that their fingerprints and drafts
// cannot change until the commit.
absl::Status LockResources(db::Transaction& tx, const std::vector<ResourceName>& names);

}  // namespace serin::admin
