#pragma once

#include <map>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"

#include "serin/internal/v1/config.pb.h"

namespace serin::config {

// The 95th percentile of a histogram whose bucket `i` ends at 2^i microseconds, in seconds. 0 if it
// is empty.
double TailOf(std::span<const uint64_t> buckets);

// What streams have said they served, until it is reported. It holds one sample for each, however
// often they speak. Not thread-safe.
class TrafficBook {
 public:
  using Sample = internal::v1::TrafficSamples::Sample;
  // By app.
  using Samples = std::map<std::string, internal::v1::TrafficSamples>;

  void Add(const std::string& app_key, const Sample& sample);
  Samples Take();

 private:
  absl::flat_hash_map<std::string, std::pair<std::string, Sample>> by_session_;
};

}  // namespace serin::config
