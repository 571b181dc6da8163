#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

#include "common/net/server/rate_limiter.h"

namespace grpc {
class ServerContextBase;
}  // namespace grpc

namespace serin::config {

// The limit on one IP address's requests, over every protocol together. Thread-safe.
class ClientRate {
 public:
  explicit ClientRate(int64_t per_second) : per_second_(per_second) {}

  // Both give RATE_LIMITED.
  absl::Status Admit(absl::string_view ip);
  absl::Status Admit(const grpc::ServerContextBase& call);

 private:
  const int64_t per_second_;
  net::RateLimiter limiter_;
};

}  // namespace serin::config
