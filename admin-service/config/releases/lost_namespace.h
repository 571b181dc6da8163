#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/draft_or_release.h"
#include "common/changelog/release_reader.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {

// What config replicas serve for a namespace whose latest state a restored database has lost.
struct LostNamespace {
  // Unset if the namespace's entry is not lost. `name` need not exist in the database.
  static absl::StatusOr<std::optional<LostNamespace>> Find(db::Transaction& tx,
                                                           int64_t environment_id,
                                                           const ResourceName& name);

  // An empty `uid` gives an empty release.
  const changelog::StoredRelease& release(const std::string& uid) const { return releases.at(uid); }
  // The release that `ns`, which is the namespace or a branch of it, is served at. For a branch,
  // `preview` gets the parent's.
  DraftOrRelease ServedRelease(const Namespace& ns, Preview& preview) const;

  // Whether replicas know the namespace as deleted. If so, `served` is empty.
  bool deleted = false;
  internal::v1::ServedNamespace served;
  changelog::ReleasesByUid releases;
};

// RESTORE_PENDING, saying what a publish of the draft of `ns` would change for clients.
absl::Status RefuseOldDraft(db::Transaction& tx, const Namespace& ns, const LostNamespace& lost);

}  // namespace serin::admin
