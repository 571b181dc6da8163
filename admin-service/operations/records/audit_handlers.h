#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

// Also the portal's RecordRefusal.
absl::StatusOr<v1::AuditEvent> GetAuditEvent(Read& read, const v1::GetAuditEventRequest& request);

void AddAuditHandlers(Router& router);

}  // namespace serin::admin
