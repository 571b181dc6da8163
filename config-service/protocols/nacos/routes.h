#pragma once

#include <memory>
#include <utility>

#include "absl/strings/string_view.h"

#include "common/base/clock.h"
#include "common/net/http/message.h"
#include "config-service/protocols/nacos/call.h"

namespace serin::config::nacos {

// Nacos's v1 naming API, as an adapter over Discovery and the portal. Thread-safe; never blocks.
class Routes {
 public:
  Routes(Discovery& discovery, rpc::Channel portal, Options options, const Clock& clock)
      : discovery_(discovery), options_(options), clock_(clock), portal_(std::move(portal)) {}

  // Whether a request for this path is for Handle.
  static bool Owns(absl::string_view path);
  void Handle(const http::Request& request, const std::shared_ptr<http::Reply>& reply);

 private:
  absl::Status Dispatch(const http::Request& request, const std::shared_ptr<http::Reply>& reply);

  Discovery& discovery_;
  const Options options_;
  const Clock& clock_;
  PortalLink portal_;
};

}  // namespace serin::config::nacos
