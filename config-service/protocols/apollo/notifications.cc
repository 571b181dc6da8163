#include "config-service/protocols/apollo/notifications.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "config-service/protocols/apollo/responses.h"

namespace serin::config::apollo {
namespace {

std::string NameAndId(const Notification& notification) {
  return absl::StrCat(R"("namespaceName":)", JsonString(notification.ns), R"(,"notificationId":)",
                      notification.id);
}

}  // namespace

std::vector<Notification> NotificationsOf(std::vector<NamespaceNews> news, Details details,
                                          absl::Time now) {
  std::vector<Notification> notifications;
  for (auto& [cursor, latest, sources] : news) {
    Notification& notification = notifications.emplace_back(Notification{cursor.ns.str(), latest});
    for (auto& [key, revision] : sources) {
      if (details == Details::kOnlyNewer && revision <= cursor.revision) continue;
      std::ranges::replace(key, '/', '+');
      notification.details.emplace_back(std::move(key), revision);
    }
    if (latest < cursor.revision) notification.details.push_back(CorrectionMark(now));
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
