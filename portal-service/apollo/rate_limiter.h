#pragma once

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace serin::portal {

// Counts each token's requests in each second of the clock.
class RateLimiter {
 public:
  bool Admit(int64_t token_id, int limit, absl::Time now) {
    const absl::MutexLock lock(&mutex_);
    if (const int64_t second = absl::ToUnixSeconds(now); second != second_) {
      second_ = second;
      counts_.clear();
    }
    return ++counts_[token_id] <= limit;
  }

 private:
  absl::Mutex mutex_;
  int64_t second_ ABSL_GUARDED_BY(mutex_) = 0;
  absl::flat_hash_map<int64_t, int> counts_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::portal
