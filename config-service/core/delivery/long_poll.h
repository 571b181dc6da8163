#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "config-service/core/delivery/hub.h"
#include "config-service/core/delivery/requester.h"
#include "config-service/core/tracking/poll_book.h"

namespace serin::config {

class Delivery;

inline constexpr int64_t kNothingSeen = -1;

// How far a polling client has seen one namespace.
struct Cursor {
  Id ns;
  int64_t revision = kNothingSeen;
};

// A namespace that is not at its cursor's revision. If the cursor is ahead, it is from another
// history: another system's, or one that a restore has undone.
struct NamespaceNews {
  Cursor cursor;
  int64_t revision = kNothingSeen;
  // What the view depends on, each as `app/cluster/namespace` or, for its access keys, as `app`,
  // with the latest revision that touched it.
  std::vector<std::pair<std::string, int64_t>> sources;
};

// The latest revision that touched anything that the client's view of `ns` depends on.
int64_t PollRevision(const State& state, const Client& client, const Id& ns);

// One request that waits for any of some namespaces to change. Delivery::Poll makes it. Not
// thread-safe.
class LongPoll {
 public:
  // Has `watcher` woken by changes from now on, and returns the news so far. Call End even if it
  // fails.
  absl::StatusOr<std::vector<NamespaceNews>> Begin(const std::shared_ptr<Watcher>& watcher);
  // Fails once the client may no longer read.
  absl::StatusOr<std::vector<NamespaceNews>> News() const;
  // Without an `ending`, the client is expected at another replica.
  void End(const std::shared_ptr<Watcher>& watcher, std::optional<PollEnding> ending);

  const Client& client() const { return requester_.client; }
  const std::vector<Cursor>& cursors() const { return cursors_; }

 private:
  friend class Delivery;

  LongPoll(Delivery& delivery, Requester requester, std::vector<Cursor> cursors)
      : delivery_(&delivery), requester_(std::move(requester)), cursors_(std::move(cursors)) {}

  absl::StatusOr<std::vector<NamespaceNews>> ReadNews(bool& has_access_key) const;

  Delivery* delivery_;
  Requester requester_;
  std::vector<Cursor> cursors_;
  // The keys under which the tracker is to hear of its end.
  std::vector<std::string> tracked_;
};

}  // namespace serin::config
