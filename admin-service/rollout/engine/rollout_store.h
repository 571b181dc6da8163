#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "admin-service/core/paging.h"
#include "admin-service/rollout/engine/rollout_state.h"

namespace serin::admin {

// A rollout's row.
struct RolloutRecord {
  int64_t id = 0;
  PipelineRun run;
  // As of the database's time when it was read.
  RolloutState state;
};

// The user who started the rollout, as the rollout acts for them.
Actor StarterOf(const RolloutRecord& record);

// A rollout's row is the lock for all that is about it. Take it before a namespace's.
absl::StatusOr<RolloutRecord> FindRollout(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<RolloutRecord> LockRollout(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<RolloutRecord> LockRollout(db::Transaction& tx, int64_t id);

absl::StatusOr<v1::PipelineText> LoadSource(db::Transaction& tx, int64_t id);

// The name for a new rollout on `target`, or ROLLOUT_IN_PROGRESS. Call LockAppNumbering first.
absl::StatusOr<ResourceName> NameNextRollout(Write& write, const ResourceName& target);
// Stores a rollout that has just begun, holds its branch, and offers it to the replicas.
absl::Status InsertRollout(Write& write, const PipelineRun& run, const v1::PipelineText& source,
                           const RolloutState& state, bool app_has_keys);
// Whether the rollout's app had no access key at the start and has one now, while the rollout still
// holds its branch.
absl::StatusOr<bool> AppHasGainedKeys(db::Transaction& tx, const RolloutRecord& record);
// Stores the locked rollout's state and events. If it has ended, releases its branch and,
// after any last watch, its lease.
absl::Status SaveRollout(db::Transaction& tx, const RolloutRecord& record);

// Passes `add` each rollout within `parent`; one that it declines takes no room on the page.
// Returns the next page's token.
absl::StatusOr<std::string> ListRolloutPage(db::Transaction& tx, const ResourceName& parent,
                                            const v1::ListRolloutsRequest& request,
                                            AddToPage<const PipelineRun&, const v1::Rollout&> add);
absl::StatusOr<v1::ListRolloutEventsResponse> ListEventPage(
    db::Transaction& tx, int64_t id, const v1::ListRolloutEventsRequest& request);

// A RemovalGuard: refuses while a rollout that has not ended is about any of `namespaces`.
absl::Status GuardRollouts(Write& write, const std::vector<ResourceName>& namespaces);

}  // namespace serin::admin
