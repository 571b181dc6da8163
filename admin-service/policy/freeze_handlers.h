#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

// Creates, lists and deletes freezes. CheckClearance enforces them.
void AddFreezeHandlers(Router& router);

}  // namespace serin::admin
