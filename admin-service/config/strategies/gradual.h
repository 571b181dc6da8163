#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/releases/publisher.h"
#include "common/model/api/methods.h"

// The one rule for whether a change to a namespace reaches its clients at once, or by a rollout.
namespace serin::admin {

// A publish or a promotion, and both ways to make it.
struct NamespaceChange {
  const Namespace& ns;
  // The call that asks for it.
  const rpc::Message& request;
  // Null unless the call asks for a rollout.
  const v1::Pace* gradual = nullptr;
  // Whether other namespaces change with it, which no rollout can do.
  bool is_joint = false;
  // As for a migration, whose clients have the values already.
  bool skips_strategy = false;
  absl::FunctionRef<absl::StatusOr<v1::ReleaseOutcome>(Write&)> at_once;
  // Leaves the change in a branch's release, and sets all but the `pace`.
  absl::FunctionRef<absl::StatusOr<GradualChange>(Write&)> on_a_branch;
};

// Either way the change meets the same guards, and needs the same approvals.
absl::StatusOr<v1::ReleaseOutcome> MakeChange(Write& write, const Publisher& publisher,
                                              const NamespaceChange& change);

// ROLLOUT_NEEDED if a strategy applies to `ns`. For a `request` whose success means that every
// client is served the change.
absl::Status CheckMayGoAtOnce(Write& write, const Publisher& publisher, const Namespace& ns,
                              const rpc::Message& request);

// ROLLOUT_IN_PROGRESS if a release of `shipped` would give all clients of `ns` any of the change
// that a gradual publish is trying on some.
absl::Status CheckCarriesNoTriedChange(db::Transaction& tx, const Namespace& ns,
                                       const Draft& shipped);

// ROLLOUT_NEEDED if the branch's rules pick everyone, which would take `request` round a strategy.
absl::Status CheckBranchIsGray(Write& write, const Publisher& publisher, const Namespace& branch,
                               const rpc::Message& request);

// Makes a branch of the locked `parent`, without rules, whose release takes it to `wanted`.
absl::StatusOr<GradualChange> BranchFor(Write& write, const Publisher& publisher,
                                        const Namespace& parent, const Draft& wanted,
                                        const std::string& message, bool force);

// Says which rollout is giving out the last publish of `ns`. Empty if none is.
absl::StatusOr<std::string> DescribeGradualPublish(db::Transaction& tx, const Namespace& ns);

// If BranchFor made `branch`, takes its change out of the parent's draft.
absl::Status WithdrawFromDraft(Write& write, const Namespace& branch);

// Publishes `draft` as the release of the locked branch, without its becoming the stored draft.
absl::Status ReleaseOnBranch(Write& write, const Publisher& publisher, Namespace& branch,
                             const Draft& draft, const std::string& message, bool force);

}  // namespace serin::admin
