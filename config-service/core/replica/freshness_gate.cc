#include "config-service/core/replica/freshness_gate.h"

#include <sys/eventfd.h>

#include <utility>
#include <vector>

#include "absl/time/clock.h"

#include "common/base/error.h"

namespace serin::config {
namespace {

constexpr absl::Duration kLongestWait = absl::Seconds(3);
constexpr size_t kMostWaiters = 100'000;

absl::Status Behind() {
  return Error(reasons::kReplicaBehind,
               "this replica is behind your revision and cannot catch up now; try another");
}

}  // namespace

FreshnessGate::FreshnessGate(const Mirror& replica)
    : replica_(replica),
      wanted_fd_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)),
      expiry_thread_([this] { ExpireWaiters(); }) {}

FreshnessGate::~FreshnessGate() {
  const absl::MutexLock lock(&mutex_);
  stopping_ = true;
  changed_.Signal();
}

absl::Status FreshnessGate::NotLoaded() {
  return Error(reasons::kReplicaBehind, "this replica is not ready; try another");
}

void FreshnessGate::Await(int64_t revision, Done done) {
  const std::optional<int64_t> held = replica_.revision();
  if (!held || revision <= *held) {
    done(held ? absl::OkStatus() : NotLoaded());
    return;
  }
  {
    const absl::MutexLock lock(&mutex_);
    if (waiters_.size() < kMostWaiters) {
      if (waiters_.empty()) changed_.Signal();
      waiters_.push_back({revision, checks_begun_, absl::Now() + kLongestWait, std::move(done)});
      eventfd_write(wanted_fd(), 1);
      return;
    }
  }
  done(Behind());
}

void FreshnessGate::BeginCheck() {
  const absl::MutexLock lock(&mutex_);
  ++checks_begun_;
  eventfd_t ignored = 0;
  eventfd_read(wanted_fd(), &ignored);
}

void FreshnessGate::EndCheck(bool succeeded) {
  const int64_t held = replica_.revision().value_or(0);
  std::vector<Waiter> answered;
  {
    const absl::MutexLock lock(&mutex_);
    for (Waiter& waiter : std::exchange(waiters_, {})) {
      // A check that began before a waiter came may have missed what that client has seen.
      if (waiter.checks_before < checks_begun_ || waiter.revision <= held) {
        answered.push_back(std::move(waiter));
      } else {
        waiters_.push_back(std::move(waiter));
      }
    }
  }
  for (const Waiter& waiter : answered) {
    waiter.done(succeeded || waiter.revision <= held ? absl::OkStatus() : Behind());
  }
}

void FreshnessGate::ExpireWaiters() {
  mutex_.Lock();
  while (!stopping_) {
    const absl::Time next = waiters_.empty() ? absl::InfiniteFuture() : waiters_.front().deadline;
    if (absl::Now() < next) {
      changed_.WaitWithDeadline(&mutex_, next);
      continue;
    }
    const Waiter expired = std::move(waiters_.front());
    waiters_.pop_front();
    mutex_.Unlock();
    expired.done(Behind());
    mutex_.Lock();
  }
  mutex_.Unlock();
}

}  // namespace serin::config
