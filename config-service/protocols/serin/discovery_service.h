#pragma once

#include <memory>

#include "grpcpp/impl/service_type.h"

#include "config-service/core/delivery/client_rate.h"
#include "config-service/core/discovery/discovery.h"

namespace serin::config {

// serin.client.v1.DiscoveryService. No call blocks or touches the database.
std::unique_ptr<grpc::Service> NewDiscoveryService(Discovery& discovery, ClientRate& rate);

}  // namespace serin::config
