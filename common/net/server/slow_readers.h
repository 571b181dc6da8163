#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

#include "common/net/server/refusals.h"

namespace serin::net {

// Bounds the memory that is kept only because clients have yet to read it, by disconnecting those
// that are furthest behind. Thread-safe.
class SlowReaders {
 public:
  // Smaller data is not tracked: the number of clients bounds it.
  static constexpr size_t kSmallBytes = size_t{64} << 10;
  static constexpr size_t kBudgetBytes = size_t{64} << 20;

  // What one or more readers are being sent.
  struct Data {
    // Equal for all readers that share the data. Null if it is not shared.
    const void* identity = nullptr;
    size_t bytes = 0;
    // Whether the data would be in memory even without its readers. Unset means no.
    std::function<bool()> is_needed;
  };

  // Destroy it once the data is sent, and before what its functions use.
  using Reading = std::shared_ptr<void>;
  // Must not block, or end a Reading before it returns.
  using Disconnect = std::function<void()>;

  // Null for small data.
  Reading Add(Data data, Disconnect disconnect);
  // Enforces the budget. Call it about once a second. Add calls it too, after a burst.
  void Trim();

 private:
  struct Kept {
    Data data;
    absl::Time since;
    std::list<Disconnect> readers;
    bool dropped = false;
  };

  void TrimLocked() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const metrics::Counter refusals_ = RefusalsAt("slow_readers");
  absl::Mutex mutex_;
  // Oldest first.
  std::list<Kept> kept_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<const void*, std::list<Kept>::iterator> by_identity_ ABSL_GUARDED_BY(mutex_);
  size_t bytes_since_trim_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace serin::net
