#pragma once

#include "common/net/http/message.h"
#include "config-service/core/tracking/peers.h"

namespace serin::config::apollo {

// The answer of /services/config: the URLs that live replicas advertise or, if none does, the one
// that `request` came to.
http::Response ListConfigServices(const Peers& peers, const http::Request& request);

}  // namespace serin::config::apollo
