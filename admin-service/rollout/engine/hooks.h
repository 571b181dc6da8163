#pragma once

#include <optional>

#include "admin-service/config/releases/publisher.h"
#include "admin-service/rollout/pipelines/stage_registry.h"

namespace serin::admin {

// How publishing starts rollouts. The stages need the publisher in turn, so `registry` may be set
// later. It must outlive the hooks.
RolloutHooks HooksFor(const std::optional<StageRegistry>& registry);

}  // namespace serin::admin
