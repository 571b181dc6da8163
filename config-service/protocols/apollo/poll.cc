#include "config-service/protocols/apollo/poll.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "config-service/core/delivery/json_string.h"
#include "config-service/protocols/apollo/cursors.h"
#include "config-service/protocols/apollo/responses.h"

namespace serin::config::apollo {
namespace {

// Clients of the old route expect an answer within this time.
constexpr absl::Duration kLongestV1Hold = absl::Seconds(30);
constexpr absl::Duration kThrottleDelay = absl::Seconds(1);

// Tells a client to fetch a namespace again.
struct Notification {
  std::string ns;
  int64_t id = kNothingSeen;
  // Each watched "app+cluster+namespace" that a revision has touched, and the latest to do so.
  std::vector<std::pair<std::string, int64_t>> details;
};

enum class Details : uint8_t { kAll, kOnlyNewer };

std::string NameAndId(const Notification& notification) {
  return absl::StrCat(R"("namespaceName":)", JsonString(notification.ns), R"(,"notificationId":)",
                      notification.id);
}

// Clients adopt whatever id they are given, so one lower id puts right a cursor from another
// history.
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

// The answer of /notifications/v2.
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

// The answer of /notifications.
std::string AsJsonObject(const Notification& notification) {
  return absl::StrCat("{", NameAndId(notification), "}");
}

size_t HashOfQuestion(const LongPoll& poll) {
  const Client& client = poll.client();
  size_t hash =
      absl::HashOf(client.app, client.cluster, client.data_center, client.ip.value_or(IpAddress()));
  for (const Cursor& cursor : poll.cursors()) hash = absl::HashOf(hash, cursor.ns, cursor.revision);
  return hash;
}

class Poll final : public Watcher, public std::enable_shared_from_this<Poll> {
 public:
  Poll(Polls& polls, PollVersion version, LongPoll poll, std::shared_ptr<http::Reply> reply)
      : polls_(polls), version_(version), reply_(std::move(reply)), poll_(std::move(poll)) {}

  void Start(uint64_t connection) {
    const absl::MutexLock lock(&mutex_);
    absl::StatusOr<std::string> news = BodyOf(poll_.Begin(shared_from_this()), Details::kAll);
    if (!news.ok()) {
      End(Failure(news.status()));
    } else if (news->empty()) {
      Hold(version_ == PollVersion::kV1 ? std::min(polls_.timeout, kLongestV1Hold)
                                        : polls_.timeout);
    } else if (polls_.throttle.ShouldDelay({HashOfQuestion(poll_), absl::HashOf(*news), connection},
                                           polls_.delivery.clock().Now())) {
      withheld_ = *std::move(news);
      Hold(kThrottleDelay);
    } else {
      End(Json(*std::move(news)));
    }
  }

  // A throttled poll gets fresh news as soon as any other does.
  void Wake() override {
    const absl::MutexLock lock(&mutex_);
    if (ended_) return;
    absl::StatusOr<std::string> news = BodyOf(poll_.News(), Details::kOnlyNewer);
    if (!news.ok()) {
      End(Failure(news.status()));
    } else if (!news->empty()) {
      End(Json(*std::move(news)));
    }
  }

  void Dismiss() override {
    const absl::MutexLock lock(&mutex_);
    End(Failure(ReplicaIsStopping()), std::nullopt);
  }

 private:
  // Empty if there is nothing to tell.
  absl::StatusOr<std::string> BodyOf(absl::StatusOr<std::vector<NamespaceNews>> news,
                                     Details details) const {
    RETURN_IF_ERROR(news.status());
    if (news->empty()) return std::string();
    const std::vector<Notification> notifications =
        NotificationsOf(*std::move(news), details, polls_.delivery.clock().Now());
    return version_ == PollVersion::kV1 ? AsJsonObject(notifications.front())
                                        : AsJsonList(notifications);
  }

  void Hold(absl::Duration timeout) {
    reply_->Hold(timeout,
                 [self = shared_from_this()](http::Interruption why) { self->GiveUp(why); });
  }

  // If the connection has closed, the answer goes nowhere.
  void GiveUp(http::Interruption why) {
    const absl::MutexLock lock(&mutex_);
    End(withheld_.empty() ? NotModified() : Json(withheld_),
        why == http::Interruption::kClosed ? PollEnding::kClosedByClient : PollEnding::kAnswered);
  }

  void End(http::Response response, std::optional<PollEnding> ending = PollEnding::kAnswered)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (std::exchange(ended_, true)) return;
    poll_.End(shared_from_this(), ending);
    reply_->Send(std::move(response));
  }

  Polls& polls_;
  const PollVersion version_;
  const std::shared_ptr<http::Reply> reply_;
  absl::Mutex mutex_;
  // The answer that the throttle is delaying, if any.
  std::string withheld_ ABSL_GUARDED_BY(mutex_);
  LongPoll poll_ ABSL_GUARDED_BY(mutex_);
  bool ended_ ABSL_GUARDED_BY(mutex_) = false;
};

absl::StatusOr<std::vector<Cursor>> CursorsOf(const http::Target& target, PollVersion version) {
  if (version == PollVersion::kV2) return ParseCursors(target.Parameter("notifications"));
  ASSIGN_OR_RETURN(Cursor cursor,
                   ParseCursor(target.Parameter("namespace"), target.Parameter("notificationId")));
  return std::vector{std::move(cursor)};
}

}  // namespace

absl::Status StartPoll(Polls& polls, const Call& call, PollVersion version) {
  const absl::string_view cluster = call.target.Parameter("cluster");
  ASSIGN_OR_RETURN(Requester requester, RequesterOf(call, call.target.Parameter("appId"), cluster));
  if (cluster.empty()) return Error(reasons::kInvalidField, "the parameter cluster is required");
  ASSIGN_OR_RETURN(std::vector<Cursor> cursors, CursorsOf(call.target, version));

  polls.delivery.Poll(
      std::move(requester), std::move(cursors),
      [&polls, version, reply = call.reply,
       connection = call.request.connection](absl::StatusOr<LongPoll> poll) {
        if (poll.ok()) {
          std::make_shared<Poll>(polls, version, *std::move(poll), reply)->Start(connection);
        } else {
          reply->Send(Failure(poll.status()));
        }
      });
  return absl::OkStatus();
}

}  // namespace serin::config::apollo
