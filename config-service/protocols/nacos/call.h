#pragma once

#include <memory>

#include "absl/time/time.h"

#include "common/net/http/message.h"
#include "config-service/core/discovery/discovery.h"
#include "config-service/protocols/nacos/parameters.h"
#include "config-service/protocols/nacos/portal_link.h"

namespace serin::config::nacos {

struct Options {
  // How often clients are told to ask for a service's list.
  absl::Duration poll_interval;
  // How far a signed request's time may be from this server's.
  absl::Duration allowed_clock_skew;
};

// A request to one of Nacos's routes, which answers it at once or later, or returns an error.
struct Call {
  Discovery& discovery;
  PortalLink& portal;
  Options options;
  Parameters parameters;
  Caller caller;
  std::shared_ptr<http::Reply> reply;
  int status_if_missing;
};

}  // namespace serin::config::nacos
