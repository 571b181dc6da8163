#include "config-service/core/discovery/burst_merger.h"

#include <algorithm>
#include <utility>

#include "absl/time/clock.h"

namespace serin::config {
namespace {

constexpr absl::Duration kShortestRest = absl::Milliseconds(100);

}  // namespace

BurstMerger::BurstMerger(Hub& hub) : hub_(hub), thread_([this] { Run(); }) {}

BurstMerger::~BurstMerger() {
  const absl::MutexLock lock(&mutex_);
  stopping_ = true;
}

void BurstMerger::Wake(const Topics& topics) {
  const absl::MutexLock lock(&mutex_);
  pending_.insert(topics.begin(), topics.end());
}

void BurstMerger::Run() {
  const auto has_work = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return stopping_ || !pending_.empty();
  };
  absl::Duration rest;
  while (true) {
    Topics changed;
    {
      const absl::MutexLock lock(&mutex_);
      mutex_.AwaitWithTimeout(absl::Condition(&stopping_), rest);
      mutex_.Await(absl::Condition(&has_work));
      if (stopping_) return;
      changed = std::exchange(pending_, {});
    }
    const absl::Time start = absl::Now();
    hub_.Wake(changed);
    rest = std::max(kShortestRest, absl::Now() - start);
  }
}

}  // namespace serin::config
