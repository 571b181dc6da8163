#pragma once

#include <vector>

#include "config-service/core/discovery/registry_state.h"
#include "config-service/core/replica/replica.h"

namespace serin::config {

using RegistryReplica = ReplicaOf<RegistryState>;

// The topics of their updates are the services that changed, and the instances that went,
// by the keys that all spellings share.
std::vector<RegistryReplica::Processor> RegistryProcessors();

}  // namespace serin::config
