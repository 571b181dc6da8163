#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/operations/restores/difference_store.h"

// What goes on by itself must not do again what it may have done, or undone, since the backup.
namespace serin::admin::restores {

// Pauses the environment's running rollouts, its scheduled change requests, and its workloads that
// are on their way somewhere.
absl::Status PauseAll(db::Transaction& tx, const EnvironmentRecord& env);

// Lets one go on, once all else has been settled. If what replicas serve was `kept`, one that they
// cannot vouch for stays as it is, and a warning is returned.
absl::StatusOr<std::string> Unpause(Write& write, const Difference& paused, bool kept);

// Ends the rollout that has `branch`, if any, without undoing it. Returns a warning if there was
// one.
absl::StatusOr<std::string> DropRolloutOf(Write& write, const Namespace& branch);

}  // namespace serin::admin::restores
