#pragma once

#include <functional>

#include "grpcpp/server_context.h"
#include "grpcpp/support/async_unary_call.h"
#include "grpcpp/support/byte_buffer.h"

#include "common/base/runtime/request_meter.h"
#include "config-service/core/delivery/client_rate.h"
#include "config-service/core/delivery/delivery.h"
#include "config-service/protocols/serin/call_queue.h"

namespace serin::config {

// What serves ConfigService.GetConfig on one queue.
struct GetConfigMethod {
  using Writer = grpc::ServerAsyncResponseWriter<grpc::ByteBuffer>;

  Delivery& delivery;
  ClientRate& rate;
  metrics::RequestMeter& meter;
  CallQueue& queue;
  // Asks gRPC for the next call.
  std::function<void(grpc::ServerContext&, grpc::ByteBuffer& request, Writer&, void* tag)> request;
};

// Waits for a call, and on its arrival for another.
void AwaitGetConfig(const GetConfigMethod& method);

}  // namespace serin::config
