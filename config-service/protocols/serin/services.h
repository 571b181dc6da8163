#pragma once

#include <memory>

#include "config-service/core/delivery/client_rate.h"
#include "config-service/core/delivery/delivery.h"
#include "config-service/core/discovery/discovery.h"
#include "config-service/core/tracking/peers.h"
#include "config-service/protocols/grpc/call_queue.h"

namespace serin::config {

// serin.client.v1.ConfigService. No call blocks or touches the database.
std::unique_ptr<QueuedService> NewConfigService(Delivery& delivery, const Peers& peers,
                                                ClientRate& rate);

// serin.client.v1.DiscoveryService. No call blocks or touches the database.
std::unique_ptr<QueuedService> NewDiscoveryService(Discovery& discovery, ClientRate& rate);

}  // namespace serin::config
