#include "common/net/server/slow_readers.h"

#include <ranges>
#include <utility>

#include "absl/time/clock.h"

namespace serin::net {

SlowReaders::Reading SlowReaders::Add(Data data, Disconnect disconnect) {
  if (data.bytes <= kSmallBytes) return nullptr;
  const absl::MutexLock lock(&mutex_);
  const void* identity = data.identity;
  auto kept = kept_.end();
  if (const auto known = by_identity_.find(identity); known != by_identity_.end()) {
    kept = known->second;
    kept->dropped = false;
  } else {
    bytes_since_trim_ += data.bytes;
    if (bytes_since_trim_ > kBudgetBytes / 4) TrimLocked();
    kept = kept_.insert(kept_.end(), {std::move(data), absl::Now()});
    if (identity != nullptr) by_identity_[identity] = kept;
  }
  const auto reader = kept->readers.insert(kept->readers.end(), std::move(disconnect));
  return {&*reader, [this, kept, reader](void* /*reader*/) {
            const absl::MutexLock ending(&mutex_);
            kept->readers.erase(reader);
            if (!kept->readers.empty()) return;
            by_identity_.erase(kept->data.identity);
            kept_.erase(kept);
          }};
}

void SlowReaders::Trim() {
  const absl::MutexLock lock(&mutex_);
  TrimLocked();
}

void SlowReaders::TrimLocked() {
  // A burst to healthy readers may use up to twice the budget for this long.
  const absl::Time recently = absl::Now() - absl::Seconds(2);
  bytes_since_trim_ = 0;
  size_t total = 0;
  for (Kept& kept : std::views::reverse(kept_)) {
    if (kept.dropped || (kept.data.is_needed && kept.data.is_needed())) continue;
    total += kept.data.bytes;
    if (total <= (kept.since > recently ? 2 : 1) * kBudgetBytes) continue;
    kept.dropped = true;
    for (const Disconnect& disconnect : kept.readers) {
      refusals_.Increment();
      disconnect();
    }
  }
}

}  // namespace serin::net
