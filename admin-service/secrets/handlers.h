#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddSecretHandlers(Router& router);

}  // namespace serin::admin
