#include "config-service/core/delivery/long_poll.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"

#include "common/base/macros.h"
#include "config-service/core/delivery/delivery.h"

namespace serin::config {
namespace {

// A key of State::revisions, and the latest revision that touched it.
using Touched = absl::InlinedVector<const std::pair<const std::string, int64_t>*, 6>;

Touched WatchedKeys(const State& state, const Client& client, const Id& ns) {
  Touched touched;
  const auto watch = [&](const std::string& key) {
    const auto found = state.revisions.find(key);
    if (found == state.revisions.end() || found->second <= 0) return;
    // The cluster and the data centre are often the same.
    if (std::ranges::find(touched, &*found) == touched.end()) touched.push_back(&*found);
  };
  for (const Id* app : state.directory.AppsToRead(client, ns)) {
    for (const Id* cluster : Directory::ClustersToTry(client)) {
      const std::string key = Directory::Key(*app, *cluster, ns);
      watch(key);
      const ServedNamespace* served = state.directory.Find(key);
      if (served != nullptr && std::ranges::any_of(served->branches, &ServedBranch::in_rollout)) {
        // Both apps' access keys decide whom the rollout picks.
        watch(app->key());
        watch(client.app.key());
      }
    }
  }
  return touched;
}

int64_t LatestOf(const Touched& touched) {
  int64_t latest = kNothingSeen;
  for (const auto* key : touched) latest = std::max(latest, key->second);
  return latest;
}

// The key in its stored spelling, which only a release has.
const std::string& SpelledKey(const Directory& directory, const std::string& key) {
  const ServedNamespace* served = directory.Find(key);
  return served == nullptr || !served->current.release ? key : served->current.release->spelled_key;
}

}  // namespace

int64_t PollRevision(const State& state, const Client& client, const Id& ns) {
  return LatestOf(WatchedKeys(state, client, ns));
}

absl::StatusOr<std::vector<NamespaceNews>> LongPoll::Begin(
    const std::shared_ptr<Watcher>& watcher) {
  std::vector<Topic> topics;
  topics.reserve(cursors_.size());
  for (const Cursor& cursor : cursors_) topics.push_back({cursor.ns.key(), client().app.key()});
  // Before the first read, so that no change falls between the two.
  delivery_->polls_.Watch(watcher, std::move(topics));
  RETURN_IF_ERROR(delivery_->polls_.Admit());

  bool has_access_key = false;
  ASSIGN_OR_RETURN(std::vector<NamespaceNews> news, ReadNews(has_access_key));
  for (const Cursor& cursor : cursors_) {
    tracked_.push_back(delivery_->tracker_.PollBegan(client(), has_access_key, cursor.ns,
                                                     cursor.revision == kNothingSeen));
  }
  return news;
}

absl::StatusOr<std::vector<NamespaceNews>> LongPoll::News() const {
  bool has_access_key = false;
  return ReadNews(has_access_key);
}

absl::StatusOr<std::vector<NamespaceNews>> LongPoll::ReadNews(bool& has_access_key) const {
  std::vector<NamespaceNews> all;
  RETURN_IF_ERROR(delivery_->ReadAs(requester_, [&](const State& state, const std::string& key) {
    has_access_key = !key.empty();
    for (const Cursor& cursor : cursors_) {
      const Touched touched = WatchedKeys(state, client(), cursor.ns);
      const int64_t latest = LatestOf(touched);
      if (latest == cursor.revision) continue;
      NamespaceNews& news = all.emplace_back(NamespaceNews{cursor, latest});
      for (const auto* source : touched) {
        news.sources.emplace_back(SpelledKey(state.directory, source->first), source->second);
      }
    }
    return absl::OkStatus();
  }));
  return all;
}

void LongPoll::End(const std::shared_ptr<Watcher>& watcher, std::optional<PollEnding> ending) {
  delivery_->polls_.Remove(watcher);
  if (!ending) return;
  for (const std::string& key : tracked_) delivery_->tracker_.PollEnded(key, *ending);
}

}  // namespace serin::config
