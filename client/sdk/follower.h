#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <thread>

#include "client/sdk/ledger.h"
#include "client/sdk/log.h"
#include "client/sdk/replica_link.h"
#include "client/sdk/retry_schedule.h"
#include "serin/sdk/client.h"

namespace serin::sdk {

// The thread that keeps a stream open to some replica and feeds the ledger. Thread-safe.
class Follower {
 public:
  // Takes complete options. They and `ledger` must outlive it.
  Follower(const Options& options, Ledger& ledger, Log log);

  // Returns once a replica has answered, every one has failed, or `timeout` has passed.
  void AwaitFirstRound(std::chrono::milliseconds timeout);

  ConnectionStatus status() const;

 private:
  void Run();
  // How long the stream lasted, or nothing if it was never answered.
  std::optional<RetrySchedule::Duration> Attempt(const std::string& address);
  // Both end only in an error.
  absl::Status Follow(const std::string& address);
  absl::Status FollowChanges(const ReplicaLink& link, WatchStream& stream);
  absl::Status Take(const client::v1::WatchResponse& response, bool first, WatchStream& stream);
  void Discover(const ReplicaLink& link);
  // Fails if another replica has newer views than the stream has brought.
  absl::Status CrossCheck();

  void NoteConnected(const std::string& address);
  void NoteFailure(const std::string& address, const absl::Status& failure);
  void EndFirstRound();
  // False if the client is stopping.
  bool SleepUntil(Clock::time_point time);

  const Options& options_;
  Ledger& ledger_;
  const Log log_;

  // Only the thread uses these.
  std::stop_token stop_;
  RetrySchedule schedule_;
  Clock::time_point last_attempt_;
  // The replica of the current or last stream, and one that was seen to be ahead of it.
  std::string followed_;
  std::string preferred_;
  // The last to refuse the client.
  std::string refused_by_;
  std::set<std::pair<std::string, absl::StatusCode>> logged_failures_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  ConnectionStatus status_;
  bool first_round_ended_ = false;

  // Last, so that it stops before the rest goes.
  std::jthread thread_;
};

}  // namespace serin::sdk
