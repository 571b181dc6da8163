#pragma once

#include <functional>

#include "config-service/protocols/nacos/http/call.h"

namespace serin::config::nacos_api {

// Checks the call's `username` and `password`. A Serin token as the password is only passed on.
// Calls `done` once, perhaps on another thread.
void CheckPassword(const Call& call, const NacosPasswords::Done& done);

}  // namespace serin::config::nacos_api
