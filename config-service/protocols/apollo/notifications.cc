#include "config-service/protocols/apollo/notifications.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "config-service/protocols/apollo/responses.h"

namespace serin::config::apollo {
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

// In the stored spelling, which only a release has.
std::string ApolloKey(const Directory& directory, const std::string& key) {
  const ServedNamespace* served = directory.Find(key);
  std::string spelled =
      served == nullptr || !served->current.release ? key : served->current.release->spelled_key;
  std::ranges::replace(spelled, '/', '+');
  return spelled;
}

std::string NameAndId(const Notification& notification) {
  return absl::StrCat(R"("namespaceName":)", JsonString(notification.ns), R"(,"notificationId":)",
                      notification.id);
}

}  // namespace

int64_t LatestId(const State& state, const Client& client, const Id& ns) {
  return LatestOf(WatchedKeys(state, client, ns));
}

std::vector<Notification> NotificationsFor(const State& state, const Client& client,
                                           const std::vector<Cursor>& cursors, Details details) {
  std::vector<Notification> notifications;
  for (const Cursor& cursor : cursors) {
    const Touched touched = WatchedKeys(state, client, cursor.ns);
    const int64_t latest = LatestOf(touched);
    if (latest == cursor.id) continue;

    Notification& notification = notifications.emplace_back(Notification{cursor.ns.str(), latest});
    for (const auto* key : touched) {
      if (details == Details::kOnlyNewer && key->second <= cursor.id) continue;
      notification.details.emplace_back(ApolloKey(state.directory, key->first), key->second);
    }
    if (latest < cursor.id) notification.details.push_back(CorrectionMark());
  }
  return notifications;
}

std::string AsJsonList(const std::vector<Notification>& notifications) {
  const auto detail = [](std::string* out, const auto& key) {
    absl::StrAppend(out, JsonString(key.first), ":", key.second);
  };
  const auto element = [&detail](std::string* out, const Notification& notification) {
    absl::StrAppend(out, "{", NameAndId(notification), R"(,"messages":{"details":{)",
                    absl::StrJoin(notification.details, ",", detail), "}}}");
  };
  return absl::StrCat("[", absl::StrJoin(notifications, ",", element), "]");
}

std::string AsJsonObject(const Notification& notification) {
  return absl::StrCat("{", NameAndId(notification), "}");
}

}  // namespace serin::config::apollo
