#pragma once

#include <memory>

#include "absl/strings/string_view.h"

#include "common/net/http/message.h"
#include "common/net/http/server.h"
#include "common/net/server/in_flight.h"
#include "config-service/protocols/nacos/backend.h"

namespace serin::config::nacos_api {

// Nacos's v1 HTTP API, and its login routes. Thread-safe; never blocks.
class Routes {
 public:
  explicit Routes(Backend& backend) : backend_(backend) {}

  // Whether a request for this path is for Handle. So is one under a wrong context path, since
  // clients take a 404 for success.
  static bool Owns(absl::string_view path);

  // The server's `admit_body`, for every path: only Nacos's configuration requests may be large.
  http::BodyAdmission AdmitBody(const http::Request& request, size_t bytes);

  void Handle(const http::Request& request, const std::shared_ptr<http::Reply>& reply);

 private:
  absl::Status Dispatch(const http::Request& request, const std::shared_ptr<http::Reply>& reply);

  Backend& backend_;
  net::InFlight large_bodies_;
};

}  // namespace serin::config::nacos_api
