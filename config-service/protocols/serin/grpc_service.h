#pragma once

#include <memory>

#include "grpcpp/impl/service_type.h"

#include "common/net/rpc/server.h"
#include "config-service/core/delivery/delivery.h"

namespace serin::config {

// serin.client.v1.ConfigService. No call blocks or touches the database.
std::unique_ptr<grpc::Service> AddGrpcService(Delivery& delivery, rpc::Server& server);

}  // namespace serin::config
