#pragma once

#include "admin-service/calls/router.h"
#include "admin-service/releases/publisher.h"

namespace serin::admin::imports {

void AddHandler(Router& router, const Publisher& publisher);

}  // namespace serin::admin::imports
