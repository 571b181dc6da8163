#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "config-service/core/replica/state.h"
#include "config-service/protocols/apollo/cursors.h"

namespace serin::config::apollo {

// Tells a client to fetch a namespace again.
struct Notification {
  std::string ns;
  int64_t id = kNothingSeen;
  // Each watched "app+cluster+namespace" that a revision has touched, and the latest to do so.
  std::vector<std::pair<std::string, int64_t>> details;
};

enum class Details : uint8_t { kAll, kOnlyNewer };

// The notification id that a client of `ns` should have.
int64_t LatestId(const State& state, const Client& client, const Id& ns);

// One for each cursor that differs from `state`, which must have passed the freshness gate for
// them. An id that is still higher is then from another history: Apollo's, or one that a restore
// has undone. Clients adopt whatever id they are given, so one lower id puts them right.
std::vector<Notification> NotificationsFor(const State& state, const Client& client,
                                           const std::vector<Cursor>& cursors, Details details);

// The answers of /notifications/v2 and of /notifications.
std::string AsJsonList(const std::vector<Notification>& notifications);
std::string AsJsonObject(const Notification& notification);

}  // namespace serin::config::apollo
