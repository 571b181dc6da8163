#include "admin-service/outbound/webhook_store.h"

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

#include "admin-service/config/catalog/master_key.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "common/model/limits.h"
#include "common/secrets/key_file.h"

namespace serin::admin {
namespace {

v1::Webhook WebhookIn(const db::Row& row) {
  v1::Webhook webhook;
  webhook.set_name(ResourceName{.webhook = Id(row.Text("name"))}.str());
  webhook.set_endpoint(row.Text("endpoint_key"));
  webhook.set_scope(row.Text("scope"));
  for (const absl::string_view type : absl::StrSplit(row.Text("events"), ' ', absl::SkipEmpty())) {
    webhook.add_events(std::string(type));
  }
  *webhook.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return webhook;
}

v1::WebhookDelivery DeliveryIn(const db::Row& row) {
  v1::WebhookDelivery delivery;
  delivery.set_event_id(row.Text("event_id"));
  delivery.set_event_type(row.Text("event_type"));
  delivery.set_resource(row.Text("resource"));
  delivery.set_state(row.IsNull("due_time") ? v1::WebhookDelivery::STATE_ABANDONED
                                            : v1::WebhookDelivery::STATE_PENDING);
  if (row.Bool("delivered")) delivery.set_state(v1::WebhookDelivery::STATE_DELIVERED);
  delivery.set_tries(static_cast<int>(row.Int("tries")));
  delivery.set_message(row.Text("message"));
  *delivery.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return delivery;
}

}  // namespace

absl::StatusOr<v1::Webhook> InsertWebhook(Write& write, const ResourceName& name,
                                          const v1::Webhook& fields, const std::string& secret) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO webhooks (name, name_key, endpoint_key, scope, events, secret, seal_key)
    VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING
    RETURNING *, (SELECT count(*) + 1 FROM webhooks) AS total)sql";
  ASSIGN_OR_RETURN(const std::string key_id, LockMasterKey(write.tx()));
  ASSIGN_OR_RETURN(const std::string sealed, secrets::Seal(key_id, name.webhook.key(), secret));
  ASSIGN_OR_RETURN(
      const db::Row row,
      InsertRow(write.tx(), name, kSql,
                {name.webhook.str(), name.webhook.key(), fields.endpoint(), fields.scope(),
                 absl::StrJoin(fields.events(), " "), db::Bytes{sealed}, key_id}));
  RETURN_IF_ERROR(limits::CheckCount("webhooks", row.Int("total"), limits::kWebhooks));
  return WebhookIn(row);
}

absl::StatusOr<int64_t> FindWebhookId(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(
      const db::Row row,
      FindRow(tx, name, "SELECT id FROM webhooks WHERE name_key = $1", {name.webhook.key()}));
  return row.Int("id");
}

absl::Status RemoveWebhook(Write& write, int64_t id) {
  return write.tx().Execute("DELETE FROM webhooks WHERE id = $1", {id});
}

absl::StatusOr<v1::ListWebhooksResponse> ListWebhooks(Read& read,
                                                      const v1::ListWebhooksRequest& request) {
  constexpr absl::string_view kSql =
      "SELECT *, name_key AS cursor FROM webhooks WHERE name_key > $1 ORDER BY cursor LIMIT $2";
  return ListEveryRow(read.tx(), request, kSql, {}, &v1::ListWebhooksResponse::mutable_webhooks,
                      WebhookIn);
}

absl::StatusOr<v1::ListWebhookDeliveriesResponse> ListDeliveryPage(
    db::Transaction& tx, int64_t webhook_id, const v1::ListWebhookDeliveriesRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    SELECT id AS cursor, event_id, event_type, resource, tries, message, delivered, due_time,
      create_time
    FROM webhook_deliveries
    WHERE webhook_id = $3 AND id < coalesce(nullif($1, '')::bigint, 9223372036854775807)
    ORDER BY cursor DESC LIMIT $2)sql";
  return ListEveryRow(tx, request, kSql, {webhook_id},
                      &v1::ListWebhookDeliveriesResponse::mutable_deliveries, DeliveryIn);
}

}  // namespace serin::admin
