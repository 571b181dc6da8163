#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"
#include "serin/v1/branches.pb.h"

namespace serin::admin {

// Publishes the locked branch's released overrides to its parent, and ends it. Both go out under
// one revision, so a client on the branch never sees the parent's old values in between.
absl::StatusOr<v1::ReleaseOutcome> Promote(Write& write, const Publisher& publisher,
                                           const Namespace& branch, const std::string& message,
                                           bool force);

// Publishes the values in the locked branch's draft to its parent, leaving deletions out, and ends
// the branch unless the request keeps it. UNPUBLISHED_CHANGES if the parent's draft has any.
absl::StatusOr<v1::ReleaseOutcome> Merge(Write& write, const Publisher& publisher,
                                         const Namespace& branch,
                                         const v1::MergeBranchRequest& request);

// Leaves what Merge would publish in a release that a rollout can promote: the branch's own, or if
// that is to be kept, a new one's.
absl::StatusOr<GradualChange> PrepareMerge(Write& write, const Publisher& publisher,
                                           Namespace branch, const v1::MergeBranchRequest& request);

// PROMOTE_CONFLICT if promoting would undo something that the parent has published meanwhile.
absl::Status CheckPromoteConflicts(db::Transaction& tx, const Namespace& branch);

// Reverts what release number `promotion` changed in the locked `parent`, and keeps whatever has
// been published since. It may be a release of any kind, but not the first. With `keeps_draft`, the
// draft is left with the values as unpublished edits.
absl::StatusOr<v1::ReleaseOutcome> UndoPromotion(Write& write, const Publisher& publisher,
                                                 Namespace& parent, int64_t promotion,
                                                 const std::string& message,
                                                 bool keeps_draft = false);

}  // namespace serin::admin
