#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "serin/v1/releases.pb.h"

namespace serin::admin {

// The `undo_to` of a release that was kept after a restore, since the release before it is unknown.
inline constexpr int64_t kUnknownRelease = -1;

// A release without its content.
struct ReleaseRecord {
  v1::Release release;
  std::string uid;
  // The number of the release that a rollback from this content restores, or 0 if there is none.
  int64_t undo_to = 0;
  // Whether its clients had the release before it, so that going back there needs no approval.
  bool undoable = false;
};

// A release that is about to be made.
struct ProposedRelease {
  v1::Release::Kind kind;
  // Their values must be stored already, for a draft or an earlier release.
  EntryRefs entries;
  std::string message;
  // The name of the release that is restored or promoted.
  std::string source;
  int64_t undo_to = 0;
  // Whether it may be a drastic change.
  bool force = false;
  // Whether its secrets may lock out live clients.
  bool may_lock_out = false;
  // Shared by the releases that are published together. Empty for one that is published alone.
  std::string batch;
  // Whether it takes back a release that is current, undoable and recent. No guard applies to that.
  bool undoes_latest = false;
  // Whether it reverts a temporary or failed change. Undoing a revert is guarded like a publish.
  bool is_revert = false;
  // Goes into a refusal: what could be done instead without waiting.
  std::string advice;
};

absl::StatusOr<ReleaseRecord> FindRelease(db::Transaction& tx, const Namespace& ns, int64_t number);

// Adds `content` to `release`, with its secrets hidden.
void AddEntries(Format format, const Content& content, v1::Release& release);

absl::StatusOr<ResourceName> NameOfRelease(db::Transaction& tx, const Id& env, int64_t id);
// The number of the parent's release that promoted `branch`, or 0.
absl::StatusOr<int64_t> FindPromotion(db::Transaction& tx, const Namespace& branch);

// Release 0, which stands for the time before the first, is empty.
absl::StatusOr<Content> LoadRelease(db::Transaction& tx, const Namespace& ns, int64_t number);

absl::StatusOr<v1::ListReleasesResponse> ListReleasePage(db::Transaction& tx, const Namespace& ns,
                                                         const v1::ListReleasesRequest& request);

// Stores the proposal as the current release of `ns`. Only the Publisher calls this.
absl::StatusOr<v1::Release> InsertRelease(Write& write, Namespace& ns,
                                          const ProposedRelease& proposal,
                                          const std::vector<Change>& changes, bool undoable);

struct BatchMember {
  ResourceName name;
  // Whether its current release is still that of the batch.
  bool is_current = false;
};

// The other namespaces and active branches that were published with the current release of `ns`.
absl::StatusOr<std::vector<BatchMember>> FindBatchMembers(db::Transaction& tx, const Namespace& ns);

// Whether a release of `ns` would reach any client. That of a branch without rules does not.
absl::StatusOr<bool> ReachesClients(db::Transaction& tx, const Namespace& ns);

struct RolledBackValue {
  Entry entry;
  // The number of the rollback that took it out.
  int64_t rollback;
};

// The values of `keys` that the last ten rollbacks took out, latest first.
absl::StatusOr<std::vector<RolledBackValue>> LoadRolledBackValues(
    db::Transaction& tx, const Namespace& ns, const std::vector<std::string>& keys);

}  // namespace serin::admin
