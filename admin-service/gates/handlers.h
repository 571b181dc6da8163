#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddGateHandlers(Router& router);

}  // namespace serin::admin
