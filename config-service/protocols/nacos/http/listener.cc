#include <algorithm>
#include <memory>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/synchronization/mutex.h"

#include "common/base/macros.h"
#include "common/model/limits.h"
#include "config-service/protocols/nacos/http/answers.h"
#include "config-service/protocols/nacos/http/call.h"
#include "config-service/protocols/nacos/http/listening_configs.h"

namespace serin::config::nacos_api {
namespace {

// Some clients give up at the very time that they name, and some proxies after 30 seconds.
absl::Duration TimeToHold(const http::Request& request) {
  constexpr absl::Duration kMargin = absl::Milliseconds(500);
  constexpr absl::Duration kShortest = absl::Seconds(1);
  const absl::Duration longest = absl::Seconds(limits::kQuietSeconds);
  if (request.Header("Long-Pulling-Timeout-No-Hangup") == "true") return absl::ZeroDuration();
  int64_t milliseconds = 0;
  if (!absl::SimpleAtoi(request.Header("Long-Pulling-Timeout"), &milliseconds))
    return absl::ZeroDuration();
  return std::clamp(absl::Milliseconds(milliseconds) - kMargin, kShortest, longest);
}

// One long poll, which is answered with the names of the configs that have changed.
class Listener final : public Watcher, public std::enable_shared_from_this<Listener> {
 public:
  Listener(Delivery& delivery, std::shared_ptr<http::Reply> reply, absl::Duration time_to_hold)
      : delivery_(delivery),
        reply_(std::move(reply)),
        time_to_hold_(time_to_hold),
        listens_(delivery, NacosListens::Transport::kPoll) {}

  absl::Status Begin(NacosRequester requester, const std::vector<NacosListens::Entry>& entries) {
    absl::ReleasableMutexLock lock(&mutex_);
    auto changed = listens_.Add(shared_from_this(),
                                std::make_shared<NacosRequester>(std::move(requester)), entries);
    if (const absl::Status admitted = delivery_.polls().Admit(); !admitted.ok()) changed = admitted;
    if (!changed.ok()) {
      End(std::nullopt);
      return changed.status();
    }
    const std::optional<uint64_t> doubts = listens_.Doubts();
    if (!changed->empty() || (!doubts && time_to_hold_ == absl::ZeroDuration())) {
      Answer(*changed);
      return absl::OkStatus();
    }
    lock.Release();
    // One that may not be held still waits for the check.
    reply_->Hold(std::max(time_to_hold_, absl::Seconds(1)),
                 std::bind_front(&Listener::OnInterruption, shared_from_this()));
    if (doubts) {
      delivery_.CheckDatabase([self = shared_from_this(), doubts](const absl::Status& fresh) {
        if (fresh.ok()) self->OnChecked(*doubts);
      });
    }
    return absl::OkStatus();
  }

  void Wake() override { WakeFor({Topic()}); }

  void WakeFor(const Topics& changed) override {
    const absl::MutexLock lock(&mutex_);
    if (has_ended_) return;
    if (const auto news = listens_.News(shared_from_this(), changed); !news.empty()) Answer(news);
  }

  // An error, so that the client moves on to its next server.
  void Dismiss() override {
    const absl::MutexLock lock(&mutex_);
    if (has_ended_) return;
    End(std::nullopt);
    reply_->Send(Failure(ReplicaIsStopping()));
  }

 private:
  void OnChecked(uint64_t doubts) {
    {
      const absl::MutexLock lock(&mutex_);
      listens_.Checked(doubts);
    }
    Wake();
  }

  void OnInterruption(http::Interruption why) {
    const absl::MutexLock lock(&mutex_);
    if (has_ended_) return;
    why == http::Interruption::kClosed ? End(PollEnding::kClosedByClient) : Answer({});
  }

  void Answer(const std::vector<nacos::ConfigName>& changed) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    End(PollEnding::kAnswered);
    reply_->Send({.body = EncodeChangedConfigs(changed),
                  .headers = {{"Cache-Control", "no-cache,no-store"}}});
  }

  void End(std::optional<PollEnding> ending) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    has_ended_ = true;
    listens_.EndPoll(shared_from_this(), ending);
  }

  Delivery& delivery_;
  const std::shared_ptr<http::Reply> reply_;
  const absl::Duration time_to_hold_;
  absl::Mutex mutex_;
  NacosListens listens_ ABSL_GUARDED_BY(mutex_);
  bool has_ended_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

absl::Status ListenForConfigs(const Call& call) {
  ASSIGN_OR_RETURN(const auto entries,
                   ParseListeningConfigs(call.parameters.Text("Listening-Configs")));
  ASSIGN_OR_RETURN(NacosRequester requester, RequesterOf(call));
  return std::make_shared<Listener>(call.backend.delivery, call.reply, TimeToHold(call.request))
      ->Begin(std::move(requester), entries);
}

}  // namespace serin::config::nacos_api
