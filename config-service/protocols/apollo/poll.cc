#include "config-service/protocols/apollo/poll.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "config-service/protocols/apollo/notifications.h"
#include "config-service/protocols/apollo/responses.h"

namespace serin::config::apollo {
namespace {

// Clients of the old route expect an answer within this time.
constexpr absl::Duration kLongestV1Hold = absl::Seconds(30);
constexpr absl::Duration kThrottleDelay = absl::Seconds(1);

struct Asked {
  PollVersion version;
  Signature signature;
  Client client;
  std::vector<Cursor> cursors;
  uint64_t connection = 0;
};

size_t HashOfQuestion(const Asked& asked) {
  const Client& client = asked.client;
  size_t hash =
      absl::HashOf(client.app, client.cluster, client.data_center, client.ip.value_or(IpAddress()));
  for (const Cursor& cursor : asked.cursors) hash = absl::HashOf(hash, cursor.ns, cursor.id);
  return hash;
}

class Poll final : public Watcher, public std::enable_shared_from_this<Poll> {
 public:
  Poll(Polls& polls, Asked asked, std::shared_ptr<http::Reply> reply)
      : polls_(polls), asked_(std::move(asked)), reply_(std::move(reply)) {}

  void Start() {
    std::vector<Topic> interests;
    interests.reserve(asked_.cursors.size());
    for (const Cursor& cursor : asked_.cursors)
      interests.push_back({cursor.ns.key(), asked_.client.app.key()});

    const absl::MutexLock lock(&mutex_);
    // Before the first look, so that no change falls between the two.
    polls_.hub.Watch(shared_from_this(), std::move(interests));
    const absl::Status admitted = polls_.hub.Admit();
    absl::StatusOr<std::string> news = admitted.ok() ? News(Details::kAll) : admitted;
    if (!news.ok()) {
      End(Failure(news.status()));
      return;
    }
    const bool has_key = HasAccessKey();
    for (const Cursor& cursor : asked_.cursors) {
      tracked_.push_back(polls_.delivery.tracker.PollBegan(asked_.client, has_key, cursor.ns,
                                                           cursor.id == kNothingSeen));
    }
    if (news->empty()) {
      Hold(asked_.version == PollVersion::kV1 ? std::min(polls_.timeout, kLongestV1Hold)
                                              : polls_.timeout);
    } else if (polls_.throttle.ShouldDelay(
                   {HashOfQuestion(asked_), absl::HashOf(*news), asked_.connection}, absl::Now())) {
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
    absl::StatusOr<std::string> news = News(Details::kOnlyNewer);
    if (!news.ok()) {
      End(Failure(news.status()));
    } else if (!news->empty()) {
      End(Json(*std::move(news)));
    }
  }

  void Dismiss() override {
    const absl::MutexLock lock(&mutex_);
    // The client is expected at another replica.
    tracked_.clear();
    End(Failure(ReplicaIsStopping()));
  }

 private:
  bool HasAccessKey() const {
    return polls_.delivery.replica.Read([&](const State& state) {
      return !asked_.signature.Admit(state, asked_.client).value_or("").empty();
    });
  }

  // The body of the answer, or empty if there is nothing to tell.
  absl::StatusOr<std::string> News(Details details) const {
    std::vector<Notification> notifications;
    RETURN_IF_ERROR(polls_.delivery.replica.Read([&](const State& state) {
      notifications = NotificationsFor(state, asked_.client, asked_.cursors, details);
      return asked_.signature.Admit(state, asked_.client).status();
    }));
    if (notifications.empty()) return std::string();
    return asked_.version == PollVersion::kV1 ? AsJsonObject(notifications.front())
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

  void End(http::Response response, PollEnding ending = PollEnding::kAnswered)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (std::exchange(ended_, true)) return;
    polls_.hub.Remove(shared_from_this());
    for (const std::string& key : tracked_) polls_.delivery.tracker.PollEnded(key, ending);
    reply_->Send(std::move(response));
  }

  Polls& polls_;
  const Asked asked_;
  const std::shared_ptr<http::Reply> reply_;
  absl::Mutex mutex_;
  // The answer that the throttle is delaying, if any.
  std::string withheld_ ABSL_GUARDED_BY(mutex_);
  // The keys under which the tracker is to hear of its end.
  std::vector<std::string> tracked_ ABSL_GUARDED_BY(mutex_);
  bool ended_ ABSL_GUARDED_BY(mutex_) = false;
};

absl::StatusOr<std::vector<Cursor>> CursorsOf(const http::Target& target, PollVersion version) {
  if (version == PollVersion::kV2) return ParseCursors(target.Parameter("notifications"));
  ASSIGN_OR_RETURN(Cursor cursor,
                   ParseCursor(target.Parameter("namespace"), target.Parameter("notificationId")));
  return std::vector{std::move(cursor)};
}

}  // namespace

absl::Status StartPoll(Polls& polls, const Call& call, Signature signature, PollVersion version) {
  Asked asked{
      .version = version, .signature = std::move(signature), .connection = call.request.connection};
  const absl::string_view cluster = call.target.Parameter("cluster");
  ASSIGN_OR_RETURN(asked.client, ClientOf(call, call.target.Parameter("appId"), cluster));
  if (cluster.empty()) return Error(reasons::kInvalidField, "the parameter cluster is required");
  ASSIGN_OR_RETURN(asked.cursors, CursorsOf(call.target, version));

  const int64_t highest = std::ranges::max_element(asked.cursors, {}, &Cursor::id)->id;
  const auto poll = std::make_shared<Poll>(polls, std::move(asked), call.reply);
  polls.delivery.gate.Await(highest, [poll, reply = call.reply](const absl::Status& fresh) {
    if (fresh.ok()) {
      poll->Start();
    } else {
      reply->Send(Failure(fresh));
    }
  });
  return absl::OkStatus();
}

}  // namespace serin::config::apollo
