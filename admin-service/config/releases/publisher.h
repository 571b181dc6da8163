#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/drafts/draft.h"
#include "admin-service/config/releases/release_store.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {

// A release that is about to be made, and what its clients have and would get.
struct GuardInput {
  const Namespace& ns;
  const ProposedRelease& proposal;
  const EntryRefs& served_now;
  const EntryRefs& served;
};

// Refuses a release that must not go out. It is not asked about one that only takes a change back.
using ReleaseGuard = std::function<absl::Status(Write& write, const GuardInput& input)>;

// The live clients that are served `ns` now, and would be refused once it is as `announced`.
using LockoutFinder = std::function<absl::StatusOr<std::vector<std::string>>(
    db::Transaction& tx, const Namespace& ns, const internal::v1::ServedNamespace& announced)>;

// Stores what config replicas serve for a locked namespace, if a restore has set it back. All its
// drafts follow, but for that of the namespace or branch with the id `spared_draft`.
using KeepLostHook =
    std::function<absl::Status(Write& write, const Namespace& ns, int64_t spared_draft)>;

// The one way to a release: publishing, rolling back and promoting all end here.
class Publisher {
 public:
  Publisher(std::vector<ReleaseGuard> guards, LockoutFinder find_locked_out, KeepLostHook keep_lost)
      : guards_(std::move(guards)),
        find_locked_out_(std::move(find_locked_out)),
        keep_lost_(std::move(keep_lost)) {}

  // Asks the guards, makes `proposal` the current release of the locked `ns` in place of
  // `released`, and tells the config replicas and the webhooks.
  absl::StatusOr<v1::ReleaseOutcome> Release(Write& write, Namespace& ns, const Content& released,
                                             const ProposedRelease& proposal) const;

  // IN_USE, naming them, if live clients would be refused `ns` as it has been `announced`. With
  // `force` that is only a warning, which it returns. Empty if there are none.
  absl::StatusOr<std::string> CheckLockout(db::Transaction& tx, const Namespace& ns,
                                           const internal::v1::ServedNamespace& announced,
                                           bool force) const;

  absl::Status KeepLost(Write& write, const Namespace& ns, int64_t spared_draft = 0) const {
    return keep_lost_(write, ns, spared_draft);
  }

  // Adds a release that was made elsewhere, and that no client gets anew. The same write must go
  // on to announce the namespace.
  static absl::Status Backfill(Write& write, Namespace& ns, const ProposedRelease& proposal);

 private:
  std::vector<ReleaseGuard> guards_;
  LockoutFinder find_locked_out_;
  KeepLostHook keep_lost_;
};

// Follows a release that was not made from the draft of `ns`, and took it from `before` to `after`.
// Gives the release its layout, brings the draft along, and adds a warning to `outcome` for any key
// where the draft keeps an edit of its own.
absl::Status RebaseStoredDraft(Write& write, Namespace& ns, const Draft& before, const Draft& after,
                               v1::ReleaseOutcome& outcome);

// STALE_RELEASE unless `expected` is 0 or the number of the current release.
absl::Status CheckCurrentRelease(const Namespace& ns, int64_t expected);

}  // namespace serin::admin
