#pragma once

#include "admin-service/core/router.h"
#include "admin-service/policy/performer.h"

namespace serin::admin {

void AddOpeningHandler(Router& router, const Performer& executor);
// Every method of ChangeRequestService but CreateChangeRequest.
void AddReviewHandlers(Router& router, const Performer& executor);

}  // namespace serin::admin
