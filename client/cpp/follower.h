#pragma once

#include <stop_token>

#include "absl/synchronization/notification.h"

#include "client/cpp/reconnector.h"
#include "client/cpp/replies.h"
#include "client/cpp/traffic_meter.h"
#include "client/cpp/view_manager.h"

namespace serin::sdk {

// Keeps a Watch call open to some replica, and passes its responses to a ViewManager. Thread-safe.
class Follower {
 public:
  // `options` come from CompleteOptions. They, `views` and `traffic` must outlive the follower.
  Follower(const Options& options, ViewManager& views, TrafficMeter& traffic, Log log);

  void AwaitFirstRound() { reconnector_.AwaitFirstRound(); }
  ConnectionStatus status() const { return reconnector_.status(); }
  // Ends the stream as one that stops on purpose. Waits only briefly for the replica.
  void SayGoodbye();

 private:
  using Stream =
      Replies<client::v1::WatchResponse,
              grpc::ClientAsyncReaderWriter<client::v1::WatchRequest, client::v1::WatchResponse>>;

  // These three end only in an error.
  absl::Status FollowOrRetry(const ReplicaLink& link);
  absl::Status Follow(const ReplicaLink& link);
  absl::Status FollowChanges(const ReplicaLink& link, Stream& stream);
  absl::Status Leave(Stream& stream);
  absl::Status SendTraffic(Stream& stream);
  // Handles the responses that arrive by `deadline`. If none does, retries what has met trouble.
  absl::Status TakeUntil(Clock::time_point deadline, Stream& stream);
  absl::Status Take(std::vector<client::v1::WatchResponse> responses, bool first, Stream& stream);
  // Keeps the stream alive during `work`, which may take as long as the validator does.
  void RunValidation(Stream& stream, absl::FunctionRef<void()> work);
  static absl::Status Send(const ViewManager::Reports& reports, Stream& stream);
  // Fails if another replica has newer views than the stream has brought.
  absl::Status CrossCheck();

  const Options& options_;
  ViewManager& views_;
  TrafficMeter& traffic_;
  Clock::time_point next_retry_;
  Clock::time_point next_traffic_;
  std::stop_source leaving_;
  absl::Notification has_left_;
  Connections connections_;
  Reconnector reconnector_;
};

}  // namespace serin::sdk
