#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddSecretHandlers(Router& router);

}  // namespace serin::admin
