#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

// Includes ReportClients, which only the config service calls.
void AddClientHandlers(Router& router);

}  // namespace serin::admin
