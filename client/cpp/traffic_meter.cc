#include "client/cpp/traffic_meter.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace serin::sdk {

void TrafficMeter::Record(std::chrono::nanoseconds latency, bool failed) {
  static std::atomic<size_t> threads = 0;
  thread_local const size_t kShard = threads++ % kShards;
  const uint64_t microseconds = std::max<int64_t>(0, latency.count() / 1000);
  const size_t bucket = std::min<size_t>(std::bit_width(microseconds), kBuckets - 1);
  Shard& shard = shards_[kShard];
  (failed ? shard.failed : shard.succeeded)[bucket].fetch_add(1, std::memory_order_relaxed);
  shard.microseconds.fetch_add(microseconds, std::memory_order_relaxed);
}

std::optional<client::v1::Traffic> TrafficMeter::Take(Clock::time_point now) {
  client::v1::Traffic traffic;
  auto& buckets = *traffic.mutable_latency_buckets();
  buckets.Resize(kBuckets, 0);
  for (Shard& shard : shards_) {
    traffic.set_latency_microseconds(traffic.latency_microseconds() +
                                     shard.microseconds.exchange(0));
    for (size_t i = 0; i < kBuckets; ++i) {
      const uint64_t errors = shard.failed[i].exchange(0);
      const uint64_t requests = shard.succeeded[i].exchange(0) + errors;
      buckets[static_cast<int>(i)] += requests;
      traffic.set_requests(traffic.requests() + requests);
      traffic.set_errors(traffic.errors() + errors);
    }
  }
  if (!last_taken_ && traffic.requests() == 0) return std::nullopt;
  const std::optional<Clock::time_point> since = std::exchange(last_taken_, now);
  if (!since) return std::nullopt;
  while (!buckets.empty() && *buckets.rbegin() == 0) buckets.RemoveLast();
  const auto span = std::chrono::ceil<std::chrono::milliseconds>(now - *since);
  traffic.set_milliseconds(std::clamp<int64_t>(span.count(), 1, UINT32_MAX));
  return traffic;
}

}  // namespace serin::sdk
