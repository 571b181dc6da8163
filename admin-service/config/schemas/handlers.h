#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddSchemaHandlers(Router& router);

}  // namespace serin::admin
