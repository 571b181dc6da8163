#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddKeyHandlers(Router& router);

}  // namespace serin::admin
