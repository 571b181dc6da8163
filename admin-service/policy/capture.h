#pragma once

#include "absl/status/statusor.h"

#include "admin-service/policy/action_executor.h"
#include "serin/internal/v1/requests.pb.h"

// Records what an action would do now, so that others can review it and it can be applied later.
namespace serin::admin {

// Dry-runs the action as the caller, and records its effects with their audiences and diffs, its
// authors, its drafts and its basis. All of these stay as they are until the commit.
absl::StatusOr<internal::v1::StoredChangeRequest> Capture(
    const Read& read, const ActionExecutor& executor, const v1::Action& action,
    const v1::CreateChangeRequestRequest& terms);

absl::StatusOr<DraftSnapshots> LoadDraftSnapshots(db::Transaction& tx,
                                                  const internal::v1::StoredChangeRequest& stored);

}  // namespace serin::admin
