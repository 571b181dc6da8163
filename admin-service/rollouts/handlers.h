#pragma once

#include "admin-service/calls/router.h"
#include "admin-service/pipelines/stage_registry.h"
#include "admin-service/releases/publisher.h"

namespace serin::admin {

void AddRolloutHandlers(Router& router, const StageRegistry& registry, const Publisher& publisher);

}  // namespace serin::admin
