#pragma once

#include "admin-service/rollout/pipelines/plan.h"

namespace serin::admin {

// For a branch that has rules when its rollout starts. Puts a stage first that waits for nothing,
// and whose undo clears them, so that a rollback does whichever other stages have begun.
void AdoptPriorRules(Plan& plan);

}  // namespace serin::admin
