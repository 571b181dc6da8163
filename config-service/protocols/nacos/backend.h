#pragma once

#include <functional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/base/clock.h"
#include "config-service/core/delivery/delivery.h"
#include "config-service/core/delivery/nacos_passwords.h"
#include "config-service/core/discovery/discovery.h"
#include "config-service/protocols/nacos/credentials.h"
#include "config-service/protocols/nacos/portal_link.h"

namespace serin::config::nacos_api {

struct Options {
  // How often HTTP clients are told to ask for a service's list.
  absl::Duration poll_interval;
  // How far a signed request's time may be from this server's.
  absl::Duration allowed_clock_skew;
  // What Nacos signed its tokens with. May be empty.
  std::string token_key;
};

// What Nacos's HTTP routes and its gRPC service are both adapters over.
struct Backend {
  Backend(Delivery& delivery, Discovery& discovery, const Replica& replica,
          const rpc::Channel& portal, Options options)
      : delivery(delivery),
        discovery(discovery),
        options(std::move(options)),
        passwords(replica),
        operators(portal),
        clients(portal) {}

  const Id& environment() const { return delivery.environment(); }
  absl::Time Now() const { return delivery.clock().Now(); }
  Credentials CredentialsOf(const std::string& token) const {
    return Credentials::OfToken(token, environment(), options.token_key, Now());
  }

  Delivery& delivery;
  Discovery& discovery;
  const Options options;
  NacosPasswords passwords;
  // Apart, so that no flood of publishes delays a drain.
  PortalLink operators;
  PortalLink clients;
};

}  // namespace serin::config::nacos_api
