#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"

#include "config-service/replica/processors.h"

namespace serin::config {

// An environment's published configuration, in memory. Any thread may read; one thread syncs.
class Replica {
 public:
  Replica(Id environment, std::vector<Processor> processors)
      : environment_(std::move(environment)), processors_(std::move(processors)) {}

  // Calls `reader` with the state at one revision. It holds up syncs, so it should only take
  // pointers to what it needs.
  template <typename Reader>
  auto Read(Reader&& reader) const {
    const absl::ReaderMutexLock lock(&mutex_);
    return std::forward<Reader>(reader)(state_);
  }

  // Unset until the first sync.
  std::optional<int64_t> revision() const;
  const Id& environment() const { return environment_; }

  // Catches up with the snapshot that `tx` sees, in one step, and returns whom that concerns. With
  // `from_scratch` it does not trust its position, and compares the whole log with what it holds.
  absl::StatusOr<Audiences> Sync(db::Transaction& tx, bool from_scratch);

  // For the syncing thread: whether a notification with this payload may be about this environment.
  bool IsConcernedBy(const std::string& payload) const;

 private:
  using GroupAndKey = std::pair<std::string, std::string>;

  bool CanFollow(const changelog::Head& head) const;
  absl::StatusOr<std::vector<changelog::Entry>> ReadDifferences(db::Transaction& tx,
                                                                const changelog::Head& head) const;

  const Id environment_;
  const std::vector<Processor> processors_;

  // Only the syncing thread uses these two. `applied_` has each entry's revision and data.
  changelog::Head position_;
  absl::flat_hash_map<GroupAndKey, std::pair<int64_t, std::optional<std::string>>> applied_;

  // The syncing thread is the only writer, so it may read without the lock.
  mutable absl::Mutex mutex_;
  State state_;
  bool loaded_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace serin::config
