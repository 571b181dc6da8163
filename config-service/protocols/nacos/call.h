#pragma once

#include <memory>

#include "absl/status/status.h"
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

// What applications call, in client_calls.cc. Each obeys the access keys.
absl::Status RegisterInstance(const Call& call);
absl::Status DeregisterInstance(const Call& call);
absl::Status Beat(const Call& call);
absl::Status ListInstances(const Call& call);
absl::Status GetInstance(const Call& call);
absl::Status GetService(const Call& call);
absl::Status ListServices(const Call& call);

// What operators call, in operator_calls.cc. Each becomes one call at the portal, with the
// `accessToken` that it has.
absl::Status ReplaceOverlay(const Call& call);
absl::Status PatchOverlay(const Call& call);
absl::Status SetKeysOfBatch(const Call& call);
absl::Status ClearKeysOfBatch(const Call& call);
absl::Status SetHealth(const Call& call);
absl::Status CreateService(const Call& call);
absl::Status UpdateService(const Call& call);
absl::Status DeleteService(const Call& call);

}  // namespace serin::config::nacos
