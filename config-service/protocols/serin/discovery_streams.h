#pragma once

#include <memory>

#include "config-service/protocols/serin/discovery_requests.h"
#include "config-service/protocols/serin/stream.h"

// Each serves one call of DiscoveryService.
namespace serin::config {

std::shared_ptr<Stream> NewHoldStream(Discovery& discovery, Origin origin);
std::shared_ptr<Stream> NewSubscribeStream(Discovery& discovery, Origin origin);

}  // namespace serin::config
