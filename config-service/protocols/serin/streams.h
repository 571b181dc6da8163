#pragma once

#include <memory>

#include "config-service/core/delivery/delivery.h"
#include "config-service/core/discovery/discovery.h"
#include "config-service/protocols/grpc/stream.h"
#include "config-service/protocols/serin/grpc_client.h"

namespace serin::config {

// Serves one call of ConfigService.Watch.
std::shared_ptr<Stream> NewWatchStream(Delivery& delivery, Origin origin);

// Each serves one call of DiscoveryService.
std::shared_ptr<Stream> NewHoldStream(Discovery& discovery, Origin origin);
std::shared_ptr<Stream> NewSubscribeStream(Discovery& discovery, Origin origin);

}  // namespace serin::config
