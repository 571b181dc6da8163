#pragma once

#include "admin-service/core/router.h"

namespace serin::admin {

absl::StatusOr<v1::AuditEvent> GetAuditEvent(Read& read, const v1::GetAuditEventRequest& request);

// Includes RecordRefusal, which only the portal calls.
void AddAuditHandlers(Router& router);

}  // namespace serin::admin
