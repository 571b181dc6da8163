#include "config-service/protocols/apollo/throttle.h"

#include "absl/hash/hash.h"

namespace serin::config::apollo {

bool Throttle::ShouldDelay(const Repeat& repeat, absl::Time now) {
  constexpr size_t kMostCounts = 500'000;
  const absl::MutexLock lock(&mutex_);
  if (now >= window_end_ || counts_.size() >= kMostCounts) {
    counts_.clear();
    window_end_ = now + kWindow;
  }
  const size_t from_address = absl::HashOf(repeat.question, repeat.answer);
  // A connection that is being delayed does not use up what its neighbours share.
  const bool delay =
      ++counts_[absl::HashOf(from_address, repeat.connection)] > kRepeatsPerConnection ||
      ++counts_[from_address] > kRepeatsPerAddress;
  if (delay) ++delayed_;
  return delay;
}

uint64_t Throttle::delayed() const {
  const absl::MutexLock lock(&mutex_);
  return delayed_;
}

}  // namespace serin::config::apollo
