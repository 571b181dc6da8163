#pragma once

#include <memory>

#include "config-service/core/delivery/delivery.h"
#include "config-service/protocols/serin/stream.h"

namespace serin::config {

// Serves one call of ConfigService.Watch.
std::shared_ptr<Stream> NewWatchStream(Delivery& delivery, Origin origin);

}  // namespace serin::config
