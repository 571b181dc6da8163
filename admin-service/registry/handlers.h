#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddServiceHandlers(Router& router);
void AddInstanceHandlers(Router& router);

}  // namespace serin::admin
