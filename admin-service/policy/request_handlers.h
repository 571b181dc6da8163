#pragma once

#include "admin-service/core/router.h"
#include "admin-service/policy/performer.h"

namespace serin::admin {

// CreateChangeRequest.
void AddOpeningHandler(Router& router, const Performer& executor);
// The rest of ChangeRequestService.
void AddReviewHandlers(Router& router, const Performer& executor);

}  // namespace serin::admin
