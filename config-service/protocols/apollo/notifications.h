#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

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

// Clients adopt whatever id they are given, so one lower id puts right a cursor from another
// history.
std::vector<Notification> NotificationsOf(std::vector<NamespaceNews> news, Details details,
                                          absl::Time now);

// The answers of /notifications/v2 and of /notifications.
std::string AsJsonList(const std::vector<Notification>& notifications);
std::string AsJsonObject(const Notification& notification);

}  // namespace serin::config::apollo
