#pragma once

#include "admin-service/core/workers.h"
#include "admin-service/policy/action_executor.h"

namespace serin::admin {

// Applies and reverts change requests at their times. A request changes state in the transaction
// that claims it and makes its change, so no change is made twice.
WorkQueue RequestSchedule(db::Pool& pool, const ActionExecutor& executor);

}  // namespace serin::admin
