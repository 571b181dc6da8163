#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/status.h"

#include "common/base/runtime/metrics.h"

namespace serin::metrics {

// kRefused is the caller's error, like HTTP's 4xx. kFailed is the service's, like 5xx.
enum class Outcome : uint8_t { kOk, kRefused, kFailed };

Outcome OutcomeOf(const absl::Status& status);
Outcome OutcomeOfHttp(int status);

// Counts and times the requests to one method or route. Thread-safe.
class RequestMeter {
 public:
  using Clock = std::chrono::steady_clock;

  RequestMeter(const char* protocol, std::string method)
      : labels_{{"protocol", protocol}, {"method", std::move(method)}} {}

  // Without `start` it is not timed, as for a request that waits on purpose.
  void Count(Outcome outcome, std::optional<Clock::time_point> start);

 private:
  struct Series {
    std::array<Counter, 3> by_outcome;
    DurationHistogram seconds;
  };

  const Labels labels_;
  // Made by the first request, since most methods never get one.
  std::once_flag made_;
  std::unique_ptr<const Series> series_;
};

}  // namespace serin::metrics
