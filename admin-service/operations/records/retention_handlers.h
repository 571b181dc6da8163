#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddRetentionHandlers(Router& router);

}  // namespace serin::admin
