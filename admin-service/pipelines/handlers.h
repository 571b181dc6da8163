#pragma once

#include "admin-service/calls/router.h"
#include "admin-service/pipelines/stage_registry.h"

namespace serin::admin {

void AddPipelineHandlers(Router& router, const StageRegistry& registry);

}  // namespace serin::admin
