#pragma once

#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/server_callback.h"

#include "config-service/delivery/delivery.h"
#include "config-service/delivery/grpc_client.h"

namespace serin::config {

// Starts one Watch stream, which has no thread of its own and deletes itself when it ends.
grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>* StartWatchStream(Delivery& delivery,
                                                                              Origin origin);

}  // namespace serin::config
