#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin::restores {

void AddHandlers(Router& router);

}  // namespace serin::admin::restores
