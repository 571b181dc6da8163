#pragma once

#include <vector>

#include "config-service/core/replica/replica.h"

namespace serin::config {

std::vector<Replica::Processor> ConfigProcessors();

}  // namespace serin::config
