#pragma once

#include "common/net/http/message.h"
#include "common/net/server/rate_limiter.h"
#include "portal-service/gateway/gateway.h"

namespace serin::portal {

// The longest key and value that the Open API takes, in UTF-16 units.
struct ItemLimits {
  size_t key_length;
  size_t value_length;
};

// Apollo's Open API, as calls through the gateway. Thread-safe.
class OpenApi {
 public:
  OpenApi(const Gateway& gateway, ItemLimits limits) : gateway_(gateway), limits_(limits) {}

  static bool Owns(absl::string_view path);
  http::Response Answer(const http::Request& request);

 private:
  absl::StatusOr<std::string> BodyFor(const http::Request& request);

  const Gateway& gateway_;
  ItemLimits limits_;
  net::RateLimiter rate_limiter_;
};

// An error response in Apollo's format.
http::Response ApolloError(const absl::Status& failure, absl::string_view path);

}  // namespace serin::portal
