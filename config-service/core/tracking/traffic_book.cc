#include "config-service/core/tracking/traffic_book.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace serin::config {

double TailOf(std::span<const uint64_t> buckets) {
  double below = 0.95 * std::accumulate(buckets.begin(), buckets.end(), 0.0);
  for (size_t i = 0; i < buckets.size(); ++i) {
    const auto count = static_cast<double>(buckets[i]);
    // Within a bucket, times are taken to be spread evenly in their logarithm.
    if (count > 0 && below <= count)
      return std::exp2(static_cast<double>(i) - 1 + (below / count)) / 1e6;
    below -= count;
  }
  return 0;
}

void TrafficBook::Add(const std::string& app_key, const Sample& sample) {
  auto& [app, sum] = by_session_[sample.session_id()];
  app = app_key;
  sum.set_session_id(sample.session_id());
  sum.set_seconds(sum.seconds() + sample.seconds());
  sum.set_requests(sum.requests() + sample.requests());
  sum.set_errors(sum.errors() + sample.errors());
  sum.set_latency_seconds(sum.latency_seconds() + sample.latency_seconds());
  sum.set_tail_seconds(std::max(sum.tail_seconds(), sample.tail_seconds()));
}

TrafficBook::Samples TrafficBook::Take() {
  Samples samples;
  for (auto& [id, noted] : std::exchange(by_session_, {})) {
    *samples[noted.first].add_samples() = std::move(noted.second);
  }
  return samples;
}

}  // namespace serin::config
