#pragma once

#include <memory>

#include "absl/strings/string_view.h"

#include "common/net/http/message.h"
#include "config-service/core/delivery/delivery.h"

namespace serin::config::spring {

// Spring Cloud Config's read protocol, as an adapter over Delivery. Its paths begin with an app's
// name, so they are under /spring, apart from other protocols'. Thread-safe, and never blocks.
class Routes {
 public:
  explicit Routes(Delivery& delivery) : delivery_(delivery) {}

  // Whether a request for this path is for Handle.
  static bool Owns(absl::string_view path);
  void Handle(const http::Request& request, const std::shared_ptr<http::Reply>& reply);

 private:
  Delivery& delivery_;
};

}  // namespace serin::config::spring
