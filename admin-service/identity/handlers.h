#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

class PasswordAuthenticator;

void AddUserHandlers(Router& router, const PasswordAuthenticator& authenticator);
// Includes Authenticate and SignOut, which only the portal calls.
void AddTokenHandlers(Router& router);
void AddGroupHandlers(Router& router);
void AddGrantHandlers(Router& router);

}  // namespace serin::admin
