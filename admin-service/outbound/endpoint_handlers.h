#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddEndpointHandlers(Router& router);

}  // namespace serin::admin
