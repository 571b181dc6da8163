#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

void AddKeyHandlers(Router& router);
void AddSecretHandlers(Router& router);

}  // namespace serin::admin
