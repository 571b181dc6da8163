#pragma once

#include "admin-service/core/router.h"
#include "admin-service/rollout/pipelines/stage_registry.h"

namespace serin::admin {

void AddPipelineHandlers(Router& router, const StageRegistry& registry);
void AddStrategyHandlers(Router& router, const StageRegistry& registry);

}  // namespace serin::admin
