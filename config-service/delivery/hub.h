#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/synchronization/mutex.h"

#include "config-service/replica/state.h"

namespace serin::config {

// A client that waits for changes, over whichever protocol.
class Watcher {
 public:
  virtual ~Watcher() = default;
  // Something that it watches may have changed. Must not block.
  virtual void Wake() = 0;
  // The replica is stopping.
  virtual void Dismiss() = 0;
};

// Knows who watches what, so that a change wakes only those it may concern. Thread-safe, and holds
// no lock while it calls a watcher.
class Hub {
 public:
  // Replaces what `watcher` watches. Each interest has the client's own app.
  void Watch(const std::shared_ptr<Watcher>& watcher, std::vector<Audience> interests);
  void Remove(const std::shared_ptr<Watcher>& watcher);

  // Wakes each concerned watcher once.
  void Wake(const Audiences& audiences);
  void DismissAll();

  size_t size() const;

 private:
  using Watchers = absl::flat_hash_set<std::shared_ptr<Watcher>>;
  using WatchersByApp = absl::flat_hash_map<std::string, Watchers>;

  static void Collect(const WatchersByApp& by_app, const std::string& app, Watchers& concerned);
  void Unindex(const std::shared_ptr<Watcher>& watcher, const std::vector<Audience>& interests)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  mutable absl::Mutex mutex_;
  absl::flat_hash_map<std::shared_ptr<Watcher>, std::vector<Audience>> interests_
      ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string, WatchersByApp> by_namespace_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::config
