#include "client/cpp/reconnector.h"

#include <algorithm>
#include <vector>

#include "common/base/quote.h"
#include "common/model/address.h"

namespace serin::sdk {
namespace {

std::vector<std::string> SortedOnce(std::vector<std::string> addresses) {
  std::ranges::sort(addresses);
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
  return addresses;
}

Refusal RefusalIn(const absl::Status& failure) {
  if (absl::IsUnauthenticated(failure)) return Refusal::kAccessKey;
  return absl::IsInvalidArgument(failure) || absl::IsAlreadyExists(failure) ? Refusal::kSettings
                                                                            : Refusal::kNone;
}

}  // namespace

Reconnector::Reconnector(const Options& options, Connections& connections, Log log, Task task)
    : options_(options),
      connections_(connections),
      log_(std::move(log)),
      task_(std::move(task)),
      status_{.error = "no replica has answered yet", .replicas = SortedOnce(options.addresses)} {}

void Reconnector::Start(Follow follow) {
  thread_ = std::jthread([this, follow = std::move(follow)](const std::stop_token& destroyed) {
    const std::stop_callback pass_on(destroyed, [this] { Stop(); });
    stop_ = stopper_.get_token();
    Run(follow);
  });
}

void Reconnector::AwaitFirstRound() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, *options_.load_timeout, [this] { return first_round_ended_; });
}

ConnectionStatus Reconnector::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

ReplicaLink Reconnector::LinkTo(const std::string& address) const {
  return {connections_.To(address, options_.tls_ca_file), options_.access_key, stop_};
}

void Reconnector::Run(const Follow& follow) {
  std::optional<RetrySchedule::Duration> lasted;
  do {
    std::vector<std::string> round = schedule_.Round(status().replicas, followed_);
    if (!preferred_.empty()) round.insert(round.begin(), std::exchange(preferred_, {}));
    for (const std::string& address : round) {
      if (!SleepUntil(last_attempt_ + RetrySchedule::kLeastGap)) return;
      lasted = Attempt(follow, address);
      if (lasted) break;
    }
    EndFirstRound();
  } while (SleepUntil(Clock::now() + PauseAfterRound(lasted)));
}

RetrySchedule::Duration Reconnector::PauseAfterRound(
    std::optional<RetrySchedule::Duration> lasted) {
  if (!lasted && status().refusal == Refusal::kAccessKey) return schedule_.PauseAfterRefusal();
  return schedule_.PauseAfterRound(lasted.value_or(RetrySchedule::Duration()));
}

std::optional<RetrySchedule::Duration> Reconnector::Attempt(const Follow& follow,
                                                            const std::string& address) {
  last_attempt_ = Clock::now();
  tried_ = address;
  const absl::Status failure = follow(LinkTo(address));
  const bool answered = !status().address.empty();
  if (!stop_.stop_requested()) NoteFailure(failure);
  if (!answered) return std::nullopt;
  return std::chrono::duration_cast<RetrySchedule::Duration>(Clock::now() - last_attempt_);
}

// A failed or empty answer keeps the last list.
void Reconnector::Discover(const ReplicaLink& link) {
  if (!*options_.discover) return;
  std::vector<std::string> replicas = link.ListReplicas().value_or(std::vector<std::string>());
  // A client that was given TLS must not be led to send its key in the clear.
  const bool needs_tls = std::ranges::any_of(options_.addresses, UsesTls);
  std::erase_if(replicas, [needs_tls](const auto& address) {
    return !CheckConfigAddress(address).ok() || (needs_tls && !UsesTls(address));
  });
  if (replicas.empty()) return;
  replicas.insert(replicas.end(), options_.addresses.begin(), options_.addresses.end());
  const std::scoped_lock lock(mutex_);
  status_.replicas = SortedOnce(std::move(replicas));
}

void Reconnector::NoteConnected() {
  followed_ = tried_;
  logged_failures_.clear();
  {
    const std::scoped_lock lock(mutex_);
    status_.address = followed_;
    status_.error.clear();
    status_.refusal = Refusal::kNone;
  }
  log_.Write(LogLevel::kInfo, task_.participle, " ", task_.object, " at ", followed_);
}

void Reconnector::NoteFailure(const absl::Status& failure) {
  const Refusal refusal = RefusalIn(failure);
  const bool lacks_key = refusal == Refusal::kAccessKey && options_.access_key.empty();
  const std::string error = absl::StrCat("cannot ", task_.verb, " ", task_.object, " at ", tried_,
                                         ": ", Shorten(failure.message(), 1000),
                                         lacks_key ? " (SERIN_ACCESS_KEY is not set)" : "");
  if (refusal != Refusal::kNone) refused_by_ = tried_;
  {
    const std::scoped_lock lock(mutex_);
    status_.address.clear();
    // A refusal stands even if another replica is down.
    if (status_.refusal == Refusal::kNone || refused_by_ == tried_) {
      status_.error = error;
      status_.refusal = refusal;
    }
  }
  // Logs once for each outage, not once for each attempt.
  const std::string cause = refusal == Refusal::kNone ? "" : error;
  if (!logged_failures_.emplace(tried_, failure.code(), cause).second) return;
  log_.Write(refusal == Refusal::kNone ? LogLevel::kWarning : LogLevel::kError, error);
}

void Reconnector::EndFirstRound() {
  const std::scoped_lock lock(mutex_);
  first_round_ended_ = true;
  changed_.notify_all();
}

bool Reconnector::SleepUntil(Clock::time_point time) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, stop_, time, [] { return false; });
  return !stop_.stop_requested();
}

}  // namespace serin::sdk
