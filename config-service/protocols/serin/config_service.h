#pragma once

#include <memory>

#include "config-service/core/delivery/client_rate.h"
#include "config-service/core/delivery/delivery.h"
#include "config-service/core/tracking/peers.h"
#include "config-service/protocols/serin/call_queue.h"

namespace serin::config {

// serin.client.v1.ConfigService. No call blocks or touches the database.
std::unique_ptr<QueuedService> NewConfigService(Delivery& delivery, const Peers& peers,
                                                ClientRate& rate);

}  // namespace serin::config
