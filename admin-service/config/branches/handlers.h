#pragma once

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/router.h"

namespace serin::admin {

void AddBranchHandlers(Router& router, const Publisher& publisher);

}  // namespace serin::admin
