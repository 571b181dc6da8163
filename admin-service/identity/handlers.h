#pragma once

#include <functional>
#include <string>

#include "admin-service/core/router.h"

namespace serin::admin {

class PasswordAuthenticator;

// Says which Nacos user a config replica's sealed token stands for, which a later domain knows.
using NacosAuthenticator = std::function<absl::StatusOr<internal::v1::Identity>(
    db::Transaction&, const std::string& token)>;

void AddUserHandlers(Router& router, const PasswordAuthenticator& authenticator);
// Includes Authenticate and SignOut, which only the portal calls.
void AddTokenHandlers(Router& router, const NacosAuthenticator& authenticate_nacos_user);
void AddGroupHandlers(Router& router);
void AddGrantHandlers(Router& router);

}  // namespace serin::admin
