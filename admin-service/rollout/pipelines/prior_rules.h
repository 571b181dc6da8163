#pragma once

#include "admin-service/rollout/pipelines/plan.h"

namespace serin::admin {

// For a branch that has rules when its rollout starts. Adds a first stage that waits for nothing
// and whose undo clears the rules, so that a rollback clears them whichever other stages have
// begun.
void AdoptPriorRules(Plan& plan);

}  // namespace serin::admin
