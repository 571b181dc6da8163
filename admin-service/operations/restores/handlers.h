#pragma once

#include "admin-service/core/router.h"

namespace serin::admin::restores {

void AddHandlers(Router& router);

}  // namespace serin::admin::restores
