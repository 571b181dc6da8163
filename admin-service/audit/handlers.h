#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

// Also the portal's RecordRefusal.
void AddAuditHandlers(Router& router);

}  // namespace serin::admin
