#pragma once

#include "grpcpp/support/server_callback.h"

#include "config-service/protocols/serin/discovery_requests.h"

// DiscoveryService's two streams. Each lives until gRPC is done with it.
namespace serin::config {

grpc::ServerWriteReactor<client::v1::Registered>* StartHold(Discovery& discovery,
                                                            const client::v1::HoldRequest& request,
                                                            const Origin& origin);

grpc::ServerWriteReactor<grpc::ByteBuffer>* StartSubscription(Discovery& discovery,
                                                              const grpc::ByteBuffer& request,
                                                              grpc::CallbackServerContext& context);

}  // namespace serin::config
