#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/releases/preview.h"
#include "admin-service/config/releases/release_store.h"
#include "serin/internal/v1/change_log.pb.h"
#include "serin/v1/branches.pb.h"
#include "serin/v1/rollouts.pb.h"

namespace serin::admin {

// What a ReleaseGuard judges: a proposed release, and what its clients have now and would get.
struct GuardInput {
  const Namespace& ns;
  const ProposedRelease& proposal;
  const ReleaseViews& views;
  // For what a guard lets pass.
  std::vector<std::string>& warnings;
};

// Can refuse a release that must not go out. It is not asked about one that only undoes a change.
using ReleaseGuard = std::function<absl::Status(Write& write, const GuardInput& input)>;

// Names the live clients that get `ns` now, and would be refused once replicas serve `announced`.
using LockoutFinder = std::function<absl::StatusOr<std::vector<std::string>>(
    db::Transaction& tx, const Namespace& ns, const internal::v1::ServedNamespace& announced)>;

// If a restore has set the locked `ns` back, stores what config replicas serve for it. Its drafts
// are updated to match, except that of the namespace or branch with the id `spared_draft`.
using KeepLostHook =
    std::function<absl::Status(Write& write, const Namespace& ns, int64_t spared_draft)>;

// A branch's release that is to go out by a rollout.
struct GradualChange {
  ResourceName branch;
  // Whether the branch was made for it.
  bool owns_branch = false;
  // What was asked for. The rest comes from the environment's strategy.
  v1::Pace pace;
  std::string message;
  bool force = false;
};

// What a gradual change needs from the domains that come after this one.
struct RolloutHooks {
  std::function<absl::StatusOr<bool>(db::Transaction& tx, const Namespace& ns)> is_watched;
  std::function<absl::StatusOr<bool>(db::Transaction& tx, const Namespace& branch,
                                     const google::protobuf::RepeatedPtrField<v1::Rule>& rules)>
      picks_all;
  std::function<absl::StatusOr<v1::Rollout>(Write& write, const GradualChange& change)> start;
  // Does nothing to a rollout that has ended.
  std::function<absl::Status(const Read& read, const std::string& rollout, const std::string& why)>
      abort;
};

// Makes every release: publishing, rolling back and promoting all end here.
class Publisher {
 public:
  Publisher(std::vector<ReleaseGuard> guards, LockoutFinder find_locked_out, KeepLostHook keep_lost,
            RolloutHooks rollouts)
      : guards_(std::move(guards)),
        find_locked_out_(std::move(find_locked_out)),
        keep_lost_(std::move(keep_lost)),
        rollouts_(std::move(rollouts)) {}

  const RolloutHooks& rollouts() const { return rollouts_; }

  // Asks the guards, makes `proposal` the current release of the locked `ns` in place of
  // `released`, and tells the config replicas and the webhooks.
  absl::StatusOr<v1::ReleaseOutcome> Release(Write& write, Namespace& ns, const Content& released,
                                             const ProposedRelease& proposal) const;

  // IN_USE, naming them, if live clients would be refused `ns` once replicas serve `announced`.
  // With `force`, returns that as a warning instead. Empty if there are no such clients.
  absl::StatusOr<std::string> CheckLockout(db::Transaction& tx, const Namespace& ns,
                                           const internal::v1::ServedNamespace& announced,
                                           bool force) const;

  absl::Status KeepLost(Write& write, const Namespace& ns, int64_t spared_draft = 0) const {
    return keep_lost_(write, ns, spared_draft);
  }

  // Records a release that clients already have or had, from an import or before a restore. No
  // guard is asked, and the same write must go on to announce the namespace.
  static absl::Status Backfill(Write& write, Namespace& ns, const ProposedRelease& proposal);

 private:
  std::vector<ReleaseGuard> guards_;
  LockoutFinder find_locked_out_;
  KeepLostHook keep_lost_;
  RolloutHooks rollouts_;
};

// Call this after a release that was not made from the draft of `ns`, and took it from `before` to
// `after`. Saves the release's layout, rebases the draft on it, and adds a warning to `outcome` for
// any key where the draft keeps an edit of its own.
absl::Status RebaseStoredDraft(Write& write, Namespace& ns, const Draft& before, const Draft& after,
                               v1::ReleaseOutcome& outcome);

// STALE_RELEASE unless `expected` is 0 or the number of the current release.
absl::Status CheckCurrentRelease(const Namespace& ns, int64_t expected);

}  // namespace serin::admin
