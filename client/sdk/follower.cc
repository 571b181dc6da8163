#include "client/sdk/follower.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/model/address.h"
#include "common/status/macros.h"
#include "common/status/quote.h"

namespace serin::sdk {
namespace {

// Long, since the first answer may carry many whole namespaces over a slow link.
constexpr std::chrono::seconds kFirstAnswerTimeout(30);

std::vector<std::string> SortedOnce(std::vector<std::string> addresses) {
  std::ranges::sort(addresses);
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
  return addresses;
}

Refusal RefusalIn(const absl::Status& failure) {
  if (absl::IsUnauthenticated(failure)) return Refusal::kAccessKey;
  return absl::IsInvalidArgument(failure) ? Refusal::kSettings : Refusal::kNone;
}

}  // namespace

Follower::Follower(const Options& options, Ledger& ledger, Log log)
    : options_(options),
      ledger_(ledger),
      log_(std::move(log)),
      status_{.error = "no replica has answered yet", .replicas = SortedOnce(options.addresses)},
      thread_([this](std::stop_token stop) {
        stop_ = std::move(stop);
        Run();
      }) {}

void Follower::AwaitFirstRound(std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [this] { return first_round_ended_; });
}

ConnectionStatus Follower::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

void Follower::Run() {
  std::optional<RetrySchedule::Duration> lasted;
  do {
    std::vector<std::string> round = schedule_.Round(status().replicas, followed_);
    if (!preferred_.empty()) round.insert(round.begin(), std::exchange(preferred_, {}));
    for (const std::string& address : round) {
      if (!SleepUntil(last_attempt_ + RetrySchedule::kLeastGap)) return;
      lasted = Attempt(address);
      if (lasted) break;
    }
    EndFirstRound();
  } while (SleepUntil(Clock::now() +
                      schedule_.PauseAfterRound(lasted.value_or(RetrySchedule::Duration()))));
}

std::optional<RetrySchedule::Duration> Follower::Attempt(const std::string& address) {
  last_attempt_ = Clock::now();
  const absl::Status failure = Follow(address);
  const bool answered = !status().address.empty();
  if (!stop_.stop_requested()) NoteFailure(address, failure);
  if (!answered) return std::nullopt;
  return std::chrono::duration_cast<RetrySchedule::Duration>(Clock::now() - last_attempt_);
}

absl::Status Follower::Follow(const std::string& address) {
  const ReplicaLink link(address, options_.access_key, stop_);
  const client::v1::Subscribe subscribe = ledger_.Resume();
  WatchStream stream(link);
  RETURN_IF_ERROR(stream.Open(subscribe));
  ASSIGN_OR_RETURN(const auto answer, stream.Read(Clock::now() + kFirstAnswerTimeout));
  if (!answer) return absl::DeadlineExceededError("it did not answer the subscription in time");
  NoteConnected(address);
  RETURN_IF_ERROR(Take(*answer, /*first=*/true, stream));
  EndFirstRound();
  return FollowChanges(link, stream);
}

absl::Status Follower::FollowChanges(const ReplicaLink& link, WatchStream& stream) {
  while (true) {
    if (*options_.discover) Discover(link);
    const Clock::time_point next_check =
        Clock::now() + schedule_.Jittered(*options_.check_interval);
    while (Clock::now() < next_check) {
      ASSIGN_OR_RETURN(const auto response, stream.Read(next_check));
      if (response) RETURN_IF_ERROR(Take(*response, /*first=*/false, stream));
    }
    RETURN_IF_ERROR(CrossCheck());
  }
}

absl::Status Follower::Take(const client::v1::WatchResponse& response, bool first,
                            WatchStream& stream) {
  absl::StatusOr<std::vector<client::v1::Report>> reports;
  stream.KeepAliveDuring([&] { reports = ledger_.Take(response, first); });
  RETURN_IF_ERROR(reports.status());
  for (const client::v1::Report& report : *reports) RETURN_IF_ERROR(stream.Send(report));
  return absl::OkStatus();
}

// A failed or empty answer keeps the last list.
void Follower::Discover(const ReplicaLink& link) {
  std::vector<std::string> replicas = link.ListReplicas().value_or(std::vector<std::string>());
  std::erase_if(replicas, [](const auto& address) { return !CheckConfigAddress(address).ok(); });
  if (replicas.empty()) return;
  replicas.insert(replicas.end(), options_.addresses.begin(), options_.addresses.end());
  const std::lock_guard lock(mutex_);
  status_.replicas = SortedOnce(std::move(replicas));
}

// Keep-alives cannot tell a quiet replica from one that has lost its database.
absl::Status Follower::CrossCheck() {
  const std::string other = schedule_.Round(status().replicas, followed_).front();
  const ReplicaLink link(other, options_.access_key, stop_);
  if (!link.Differs(ledger_.Resume()).value_or(false)) return absl::OkStatus();
  preferred_ = other;
  return absl::AbortedError(absl::StrCat("a check found a newer release at ", other));
}

void Follower::NoteConnected(const std::string& address) {
  followed_ = address;
  logged_failures_.clear();
  {
    const std::lock_guard lock(mutex_);
    status_.address = address;
    status_.error.clear();
    status_.refusal = Refusal::kNone;
  }
  log_.Write(LogLevel::kInfo, "following the config service at ", address);
}

void Follower::NoteFailure(const std::string& address, const absl::Status& failure) {
  const std::string error = absl::StrCat("cannot follow the config service at ", address, ": ",
                                         Shorten(failure.message(), 1000));
  const Refusal refusal = RefusalIn(failure);
  if (refusal != Refusal::kNone) refused_by_ = address;
  {
    const std::lock_guard lock(mutex_);
    status_.address.clear();
    // That another replica is down does not take back a refusal.
    if (status_.refusal == Refusal::kNone || refused_by_ == address) {
      status_.error = error;
      status_.refusal = refusal;
    }
  }
  // Once an outage, not once an attempt.
  if (!logged_failures_.emplace(address, failure.code()).second) return;
  log_.Write(refusal == Refusal::kNone ? LogLevel::kWarning : LogLevel::kError, error);
}

void Follower::EndFirstRound() {
  const std::lock_guard lock(mutex_);
  first_round_ended_ = true;
  changed_.notify_all();
}

bool Follower::SleepUntil(Clock::time_point time) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, stop_, time, [] { return false; });
  return !stop_.stop_requested();
}

}  // namespace serin::sdk
