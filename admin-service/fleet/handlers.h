#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

// Also the config service's ReportClients.
void AddClientHandlers(Router& router);

}  // namespace serin::admin
