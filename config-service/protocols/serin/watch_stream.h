#pragma once

#include <memory>

#include "config-service/core/delivery/delivery.h"
#include "config-service/protocols/serin/grpc_client.h"
#include "config-service/protocols/serin/queued_stream.h"

namespace serin::config {

// Serves one Watch call.
std::shared_ptr<QueuedStream::Reactor> StartWatchStream(Delivery& delivery, Origin origin,
                                                        QueuedStream& stream);

}  // namespace serin::config
