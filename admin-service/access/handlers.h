#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddUserHandlers(Router& router);
// Also the portal's Authenticate.
void AddTokenHandlers(Router& router);
void AddGroupHandlers(Router& router);
void AddGrantHandlers(Router& router);

}  // namespace serin::admin
