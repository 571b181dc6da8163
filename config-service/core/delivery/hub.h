#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/net/server/refusals.h"
#include "config-service/core/replica/state.h"

namespace serin::config {

// A client that waits for changes, over whichever protocol.
class Watcher {
 public:
  virtual ~Watcher() = default;
  // Something that it watches may have changed. Must not block.
  virtual void Wake() = 0;
  // The same, for one that watches too much to look at it all. `changed` may be about others too.
  virtual void WakeFor(const Topics& /*changed*/) { Wake(); }
  // The replica is stopping, or has stopped serving.
  virtual void Dismiss() = 0;
  // Sends something that changes nothing, if its client has no way to ask for that.
  virtual void KeepAlive() {}
};

// Knows who watches what, so that a change wakes only those it may concern. Thread-safe, and holds
// no lock while it calls a watcher.
class Hub {
 public:
  // Replaces what `watcher` watches. Each interest has the client's own app.
  void Watch(const std::shared_ptr<Watcher>& watcher, std::vector<Topic> interests);
  void WatchAlso(const std::shared_ptr<Watcher>& watcher, const std::vector<Topic>& interests);
  void Remove(const std::shared_ptr<Watcher>& watcher);

  // Whether a watcher that has just been added may stay. If not, it must end itself.
  absl::Status Admit() const;
  void LimitTo(size_t watchers);

  // Wakes each concerned watcher once.
  void Wake(const Topics& topics);
  void KeepAlive();
  void DismissAll();
  // Admits nobody from now on, and returns those who are here.
  std::vector<std::shared_ptr<Watcher>> Close();

  size_t size() const;

 private:
  using Watchers = absl::flat_hash_set<std::shared_ptr<Watcher>>;
  using WatchersByApp = absl::flat_hash_map<std::string, Watchers>;

  std::vector<std::shared_ptr<Watcher>> All() const;
  static void Collect(const WatchersByApp& by_app, const std::string& app, Watchers& concerned);
  void Unindex(const std::shared_ptr<Watcher>& watcher, const std::vector<Topic>& interests)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const metrics::Counter refusals_ = net::RefusalsAt("streams");
  mutable absl::Mutex mutex_;
  size_t limit_ ABSL_GUARDED_BY(mutex_) = SIZE_MAX;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  absl::flat_hash_map<std::shared_ptr<Watcher>, std::vector<Topic>> interests_
      ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string, WatchersByApp> by_namespace_ ABSL_GUARDED_BY(mutex_);
};

// What a dismissed watcher is told.
absl::Status ReplicaIsStopping();

// Closes the hubs and dismisses their watchers a few at a time, within `longest`, so that they do
// not all arrive at the other replicas at once. Until its turn, each is served as before.
void Drain(const std::vector<Hub*>& hubs, absl::Duration longest);

}  // namespace serin::config
