#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddGateHandlers(Router& router);

}  // namespace serin::admin
