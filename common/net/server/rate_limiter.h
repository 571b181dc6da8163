#pragma once

#include <cstdint>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/net/server/refusals.h"

namespace serin::net {

// Limits each caller's requests in fixed windows of one second. Thread-safe.
class RateLimiter {
 public:
  template <typename Caller>
  bool Admit(const Caller& caller, int64_t limit, absl::Time now) {
    const size_t key = absl::HashOf(caller);
    const absl::MutexLock lock(&mutex_);
    // A thread that was held up may still pass the previous second.
    if (const int64_t second = absl::ToUnixSeconds(now);
        second != second_ && second != second_ - 1) {
      second_ = second;
      counts_.clear();
    }
    if (++counts_[key] <= limit) return true;
    refusals_.Increment();
    return false;
  }

 private:
  const metrics::Counter refusals_ = RefusalsAt("rate");
  absl::Mutex mutex_;
  int64_t second_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::flat_hash_map<size_t, int64_t> counts_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::net
