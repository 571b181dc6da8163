#pragma once

#include <memory>

#include "config-service/core/delivery/client_rate.h"
#include "config-service/protocols/grpc/call_queue.h"
#include "config-service/protocols/nacos/backend.h"
#include "config-service/protocols/nacos/grpc/connections.h"

namespace serin::config::nacos_api {

// Nacos's two gRPC methods, for configuration and naming alike. All that is given must outlive it.
std::unique_ptr<QueuedService> NewGrpcService(Backend& backend, Connections& connections,
                                              ClientRate& rate);

}  // namespace serin::config::nacos_api
