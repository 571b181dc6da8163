#pragma once

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/router.h"

namespace serin::admin {

absl::StatusOr<v1::AuditEvent> GetAuditEvent(Read& read, const v1::GetAuditEventRequest& request);

// Includes RecordRefusal, which only the portal calls.
void AddAuditHandlers(Router& router);
void AddRetentionHandlers(Router& router);

namespace imports {
void AddHandler(Router& router, const Publisher& publisher);
}  // namespace imports

}  // namespace serin::admin
