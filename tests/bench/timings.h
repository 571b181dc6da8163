#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/time/time.h"

namespace serin::test {

// There must be at least one.
inline absl::Duration Median(std::vector<absl::Duration> timings) {
  std::ranges::sort(timings);
  return (timings[(timings.size() - 1) / 2] + timings[timings.size() / 2]) / 2;
}

// "20 runs: least 210 ms, median 260 ms, most 330 ms". There must be at least one.
inline std::string Summary(std::vector<absl::Duration> timings) {
  std::ranges::sort(timings);
  const size_t count = timings.size();
  const absl::Duration median = Median(timings);
  return absl::StrFormat("%d runs: least %d ms, median %d ms, most %d ms", count,
                         absl::ToInt64Milliseconds(timings.front()),
                         absl::ToInt64Milliseconds(median),
                         absl::ToInt64Milliseconds(timings.back()));
}

}  // namespace serin::test
