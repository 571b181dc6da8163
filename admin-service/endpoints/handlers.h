#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddEndpointHandlers(Router& router);

}  // namespace serin::admin
