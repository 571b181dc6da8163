#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

// The rule that freezes are for is in calls/clearance.h.
void AddFreezeHandlers(Router& router);

}  // namespace serin::admin
