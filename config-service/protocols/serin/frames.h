#pragma once

#include <cstdint>

#include "grpcpp/support/byte_buffer.h"

#include "config-service/core/delivery/subscription.h"

// Builds replies around views that are already encoded, without copying them. Protobuf allows it: a
// nested message is only a tag and a length followed by its bytes.
namespace serin::config {

// `view` is null if the client holds it already.
grpc::ByteBuffer FrameGetConfigResponse(const View* view, int64_t revision);
grpc::ByteBuffer FrameWatchResponse(const Push& push);

}  // namespace serin::config
