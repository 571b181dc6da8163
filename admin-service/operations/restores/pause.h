#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/operations/restores/difference_store.h"

// Pauses automatic work after a restore, so that it does not repeat what it may have done, or
// undone, since the backup.
namespace serin::admin::restores {

// Pauses the environment's running rollouts, its scheduled change requests, and its workloads that
// are not at rest.
absl::Status PauseAll(db::Transaction& tx, const EnvironmentRecord& env);

// Resumes `paused`, once all else has been settled. If what replicas serve was `kept` and does not
// show that it was still in progress, it stays paused and a warning is returned.
absl::StatusOr<std::string> Unpause(Write& write, const Difference& paused, bool kept);

// Ends the rollout that holds `branch`, if any, without undoing it. Returns a warning if it did.
absl::StatusOr<std::string> DropRolloutOf(Write& write, const Namespace& branch);

}  // namespace serin::admin::restores
