#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/webhooks.pb.h"

namespace serin::admin {

// `fields` have been checked, and `secret` is raw bytes.
absl::StatusOr<v1::Webhook> InsertWebhook(Write& write, const ResourceName& name,
                                          const v1::Webhook& fields, const std::string& secret);
absl::StatusOr<int64_t> FindWebhookId(db::Transaction& tx, const ResourceName& name);
absl::Status RemoveWebhook(Write& write, int64_t id);

absl::StatusOr<v1::ListWebhooksResponse> ListWebhooks(Read& read,
                                                      const v1::ListWebhooksRequest& request);
absl::StatusOr<v1::ListWebhookDeliveriesResponse> ListDeliveryPage(
    db::Transaction& tx, int64_t webhook_id, const v1::ListWebhookDeliveriesRequest& request);

}  // namespace serin::admin
