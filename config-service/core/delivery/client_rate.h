#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

#include "common/base/clock.h"
#include "common/net/server/rate_limiter.h"

namespace grpc {
class ServerContextBase;
}  // namespace grpc

namespace serin::config {

// The limit on one IP address's requests, over every protocol together. Thread-safe.
class ClientRate {
 public:
  ClientRate(int64_t per_second, const Clock& clock) : per_second_(per_second), clock_(clock) {}

  // Both give RATE_LIMITED.
  absl::Status Admit(absl::string_view ip);
  absl::Status Admit(const grpc::ServerContextBase& call);

 private:
  const int64_t per_second_;
  const Clock& clock_;
  net::RateLimiter limiter_;
};

}  // namespace serin::config
