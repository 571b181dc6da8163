#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <thread>
#include <tuple>
#include <utility>

#include "client/cpp/call_queue.h"
#include "client/cpp/log.h"
#include "client/cpp/replica_link.h"
#include "client/cpp/retry_schedule.h"
#include "serin/sdk/connection.h"

namespace serin::sdk {

// How soon to try again what trouble on this machine has stopped.
inline constexpr std::chrono::seconds kRetryPause(2);

// A thread that keeps one stream open to some replica. Make it its owner's last member, so that it
// stops before what it uses goes.
class Reconnector {
 public:
  // Runs one stream, and returns why it ended.
  using Follow = std::function<absl::Status(const ReplicaLink& link)>;

  // For messages: {"follow", "following", "the config service"}.
  struct Task {
    std::string verb;
    std::string participle;
    std::string object;
  };

  // `options` have been completed (settings.h). They and `connections` must outlive it.
  Reconnector(const Options& options, Connections& connections, Log log, Task task);
  void Start(Follow follow);

  // Returns once a replica has answered, every one has failed, or `load_timeout` has passed.
  void AwaitFirstRound();
  ConnectionStatus status() const;

  // The rest is for `follow` to call.
  void NoteConnected();
  // Makes this stream the last.
  void Stop() { stopper_.request_stop(); }
  void EndFirstRound();
  // Adds the replicas that the replica at `link` knows of, unless the options forbid it.
  void Discover(const ReplicaLink& link);
  // A replica other than the one being followed, if there is another.
  std::string AnotherReplica() { return schedule_.Round(status().replicas, followed_).front(); }
  ReplicaLink LinkTo(const std::string& address) const;
  // The next stream tries `address` first.
  void Prefer(std::string address) { preferred_ = std::move(address); }
  RetrySchedule& schedule() { return schedule_; }

 private:
  void Run(const Follow& follow);
  // How long the stream lasted, or nothing if it was never answered.
  std::optional<RetrySchedule::Duration> Attempt(const Follow& follow, const std::string& address);
  RetrySchedule::Duration PauseAfterRound(std::optional<RetrySchedule::Duration> lasted);
  void NoteFailure(const absl::Status& failure);
  // False if it is stopping.
  bool SleepUntil(Clock::time_point time);

  const Options& options_;
  Connections& connections_;
  const Log log_;
  const Task task_;

  // Only the thread uses these.
  std::stop_token stop_;
  RetrySchedule schedule_;
  Clock::time_point last_attempt_;
  // The replica being tried, the last to answer, the one to try next, and the last to refuse.
  std::string tried_;
  std::string followed_;
  std::string preferred_;
  std::string refused_by_;
  // The failures already logged, by replica and code, and for a refusal by its text too.
  std::set<std::tuple<std::string, absl::StatusCode, std::string>> logged_failures_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  ConnectionStatus status_;
  bool first_round_ended_ = false;

  std::stop_source stopper_;
  std::jthread thread_;
};

}  // namespace serin::sdk
