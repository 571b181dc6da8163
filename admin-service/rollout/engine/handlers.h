#pragma once

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/router.h"
#include "admin-service/rollout/pipelines/stage_registry.h"

namespace serin::admin {

void AddRolloutHandlers(Router& router, const StageRegistry& registry, const Publisher& publisher);

}  // namespace serin::admin
