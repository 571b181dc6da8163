#pragma once

#include <vector>

#include "config-service/replica/replica.h"

namespace serin::config {

std::vector<Replica::Processor> ConfigProcessors();

}  // namespace serin::config
