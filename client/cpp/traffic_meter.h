#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

#include "client/cpp/call_queue.h"
#include "serin/client/v1/config.pb.h"

namespace serin::sdk {

// Counts an application's requests, for its stream to report.
class TrafficMeter {
 public:
  // Thread-safe and lock-free. Threads mostly write to cache lines of their own.
  void Record(std::chrono::nanoseconds latency, bool failed);

  // What has been recorded since the last call. Nothing until the first request, and on the call
  // that finds it, which cannot tell how long there have been any. For one thread.
  std::optional<client::v1::Traffic> Take(Clock::time_point now);

 private:
  static constexpr size_t kBuckets = 32;
  static constexpr size_t kShards = 16;

  struct alignas(64) Shard {
    std::atomic<uint64_t> microseconds;
    // A request is counted once, so that errors never outnumber requests.
    std::array<std::atomic<uint64_t>, kBuckets> succeeded;
    std::array<std::atomic<uint64_t>, kBuckets> failed;
  };

  std::array<Shard, kShards> shards_{};
  std::optional<Clock::time_point> last_taken_;
};

}  // namespace serin::sdk
