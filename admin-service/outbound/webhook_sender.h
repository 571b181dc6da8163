#pragma once

#include "admin-service/core/workers.h"

namespace serin::admin {

// Sends the outbox's events to webhooks. An event can arrive twice, if its sender dies before it
// has recorded the answer.
WorkQueue WebhookDeliveries(db::Pool& pool);

}  // namespace serin::admin
