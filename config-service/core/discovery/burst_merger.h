#pragma once

#include <thread>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

#include "config-service/core/delivery/hub.h"

namespace serin::config {

// The thread that wakes a hub: at once for a change that comes alone, and at a steady pace through
// a burst. A subscriber gets whole lists, so one for each of 10,000 registrations would be ruinous.
class BurstMerger {
 public:
  explicit BurstMerger(Hub& hub);
  ~BurstMerger();

  void Wake(const Topics& topics);

 private:
  void Run();

  Hub& hub_;
  absl::Mutex mutex_;
  Topics pending_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::jthread thread_;
};

}  // namespace serin::config
