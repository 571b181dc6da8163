#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddSchemaHandlers(Router& router);

}  // namespace serin::admin
