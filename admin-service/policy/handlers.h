#pragma once

#include "admin-service/core/router.h"
#include "admin-service/policy/action_executor.h"

namespace serin::admin {

void AddCreateRequestHandler(Router& router, const ActionExecutor& executor);
// Every method of ChangeRequestService but CreateChangeRequest.
void AddReviewHandlers(Router& router, const ActionExecutor& executor);

// Creates, lists and deletes freezes. CheckClearance enforces them.
void AddFreezeHandlers(Router& router);

}  // namespace serin::admin
