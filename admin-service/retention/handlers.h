#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddRetentionHandlers(Router& router);

}  // namespace serin::admin
