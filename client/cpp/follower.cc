#include "client/cpp/follower.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/base/macros.h"
#include "common/model/limits.h"

namespace serin::sdk {
namespace {

// Long, since the first answer may carry many whole namespaces over a slow link.
constexpr std::chrono::seconds kFirstAnswerTimeout(30);
constexpr std::chrono::seconds kPingInterval(limits::kQuietSeconds);
constexpr std::chrono::milliseconds kGoodbyeTimeout(500);

}  // namespace

Follower::Follower(const Options& options, ViewManager& views, TrafficMeter& traffic, Log log)
    : options_(options),
      views_(views),
      traffic_(traffic),
      reconnector_(options, connections_, std::move(log),
                   {"follow", "following", "the config service"}) {
  reconnector_.Start([this](const ReplicaLink& link) { return FollowOrRetry(link); });
}

// Retries a view only after the attempt to connect, which may show that it was rolled back.
absl::Status Follower::FollowOrRetry(const ReplicaLink& link) {
  absl::Status ending = Follow(link);
  if (!absl::IsCancelled(ending) && Clock::now() >= next_retry_) {
    views_.Retry();
    next_retry_ = Clock::now() + kRetryPause;
  }
  return ending;
}

absl::Status Follower::Follow(const ReplicaLink& link) {
  client::v1::WatchRequest request;
  *request.mutable_subscribe() = views_.Resume();
  Stream stream(link, &client::v1::ConfigService::Stub::PrepareAsyncWatch);
  RETURN_IF_ERROR(stream.Connect());
  RETURN_IF_ERROR(stream.Write(request));
  ASSIGN_OR_RETURN(auto answer, stream.ReadAll(Clock::now() + kFirstAnswerTimeout));
  if (answer.empty())
    return absl::DeadlineExceededError("it did not answer the subscription in time");
  reconnector_.NoteConnected();
  RETURN_IF_ERROR(Take(std::move(answer), /*first=*/true, stream));
  reconnector_.EndFirstRound();
  return FollowChanges(link, stream);
}

absl::Status Follower::FollowChanges(const ReplicaLink& link, Stream& stream) {
  client::v1::WatchRequest ping;
  ping.mutable_ping();
  const std::stop_callback wake(leaving_.get_token(), [&stream] { stream.Interrupt(); });
  // What was served while there was no stream would be taken for what is served now.
  traffic_.Take(Clock::now());
  next_traffic_ = Clock::now() + *options_.traffic_interval;
  for (Clock::time_point next_ping = Clock::now() + kPingInterval;;) {
    reconnector_.Discover(link);
    const Clock::time_point next_check =
        Clock::now() + reconnector_.schedule().Jittered(*options_.check_interval);
    while (Clock::now() < next_check) {
      RETURN_IF_ERROR(TakeUntil(std::min({next_check, next_ping, next_traffic_}), stream));
      if (leaving_.stop_requested()) return Leave(stream);
      RETURN_IF_ERROR(SendTraffic(stream));
      if (Clock::now() < next_ping) continue;
      RETURN_IF_ERROR(stream.Write(ping));
      next_ping = Clock::now() + kPingInterval;
    }
    RETURN_IF_ERROR(CrossCheck());
  }
}

void Follower::SayGoodbye() {
  if (status().address.empty()) return;
  leaving_.request_stop();
  has_left_.WaitForNotificationWithTimeout(absl::FromChrono(kGoodbyeTimeout));
}

// The replica ends the stream once it has read the goodbye, which cancelling the call could lose.
absl::Status Follower::Leave(Stream& stream) {
  client::v1::WatchRequest request;
  request.mutable_goodbye();
  absl::Status status = stream.Write(request);
  const Clock::time_point deadline = Clock::now() + kGoodbyeTimeout;
  while (status.ok() && Clock::now() < deadline) status = stream.Read(deadline).status();
  reconnector_.Stop();
  has_left_.Notify();
  return absl::CancelledError();
}

absl::Status Follower::SendTraffic(Stream& stream) {
  const Clock::time_point now = Clock::now();
  if (now < next_traffic_) return absl::OkStatus();
  next_traffic_ = now + *options_.traffic_interval;
  std::optional<client::v1::Traffic> traffic = traffic_.Take(now);
  if (!traffic) return absl::OkStatus();
  client::v1::WatchRequest request;
  *request.mutable_traffic() = *std::move(traffic);
  return stream.Write(request);
}

absl::Status Follower::TakeUntil(Clock::time_point deadline, Stream& stream) {
  const bool has_retries = views_.has_retries();
  ASSIGN_OR_RETURN(auto responses,
                   stream.ReadAll(has_retries ? std::min(deadline, next_retry_) : deadline));
  // An empty response is the answer to a ping.
  std::erase_if(responses, [](const auto& response) { return response.ByteSizeLong() == 0; });
  if (!responses.empty()) return Take(std::move(responses), /*first=*/false, stream);
  if (!has_retries || Clock::now() < next_retry_) return absl::OkStatus();
  ViewManager::Reports reports;
  RunValidation(stream, [&] { reports = views_.Retry(); });
  next_retry_ = Clock::now() + kRetryPause;
  return Send(reports, stream);
}

absl::Status Follower::Take(std::vector<client::v1::WatchResponse> responses, bool first,
                            Stream& stream) {
  for (client::v1::WatchResponse& response : responses) {
    // Where the service does not say, whatever it serves to an access key may be secret.
    for (client::v1::WatchResponse::Update& update : *response.mutable_updates()) {
      if (update.has_view() && !update.view().has_has_secrets()) {
        update.mutable_view()->set_has_secrets(!options_.access_key.empty());
      }
    }
  }
  absl::StatusOr<ViewManager::Reports> reports;
  RunValidation(stream, [&] { reports = views_.Take(responses, first); });
  next_retry_ = Clock::now() + kRetryPause;
  RETURN_IF_ERROR(reports.status());
  return Send(*reports, stream);
}

void Follower::RunValidation(Stream& stream, absl::FunctionRef<void()> work) {
  stream.KeepAliveDuring(work, [this](const client::v1::WatchResponse& later) {
    if (!later.updates().empty()) views_.set_superseded(true);
  });
  views_.set_superseded(false);
}

absl::Status Follower::Send(const ViewManager::Reports& reports, Stream& stream) {
  for (const client::v1::WatchRequest& report : reports) RETURN_IF_ERROR(stream.Write(report));
  return absl::OkStatus();
}

// Keep-alives cannot tell a quiet replica from one that has lost its database.
absl::Status Follower::CrossCheck() {
  const std::string other = reconnector_.AnotherReplica();
  if (!reconnector_.LinkTo(other).Differs(views_.Resume()).value_or(false)) {
    return absl::OkStatus();
  }
  reconnector_.Prefer(other);
  return absl::AbortedError(absl::StrCat("a check found a newer release at ", other));
}

}  // namespace serin::sdk
