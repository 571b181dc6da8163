#pragma once

#include <cstddef>
#include <cstdint>

#include "absl/base/thread_annotations.h"
#include "absl/container/flat_hash_map.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"

namespace serin::config::apollo {

// Notices clients that are told the same news again and again because their cursor does not move,
// as some do after a fetch that gave 304 or 404. Thread-safe.
//
// A poll does not say who sends it. A connection is nearly always one client, so it gets few
// repeats. An address may be a whole fleet in which each asks once, so it gets many.
class Throttle {
 public:
  static constexpr absl::Duration kWindow = absl::Seconds(30);
  static constexpr int kRepeatsPerConnection = 3;
  static constexpr int kRepeatsPerAddress = 200;

  // One poll that has news on arrival. Each part is a hash or a number that stands for it.
  struct Repeat {
    // Who the client says it is, with its address, and the cursors that it sent.
    size_t question;
    size_t answer;
    uint64_t connection;
  };

  // Counts the poll, and returns whether it is past an allowance for this window.
  bool ShouldDelay(const Repeat& repeat, absl::Time now);

  // How often that has been so.
  uint64_t delayed() const;

 private:
  mutable absl::Mutex mutex_;
  absl::flat_hash_map<size_t, int> counts_ ABSL_GUARDED_BY(mutex_);
  absl::Time window_end_ ABSL_GUARDED_BY(mutex_) = absl::InfinitePast();
  uint64_t delayed_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace serin::config::apollo
