#include "admin-service/outbound/webhook_sender.h"

#include "absl/strings/escaping.h"
#include "absl/time/clock.h"

#include "admin-service/outbound/endpoint_store.h"
#include "common/base/crypto.h"
#include "common/base/macros.h"
#include "common/net/client/http_call.h"
#include "common/secrets/key_file.h"

namespace serin::admin {
namespace {

constexpr int kThreads = 4;
constexpr absl::Duration kTransactionTimeout = absl::Seconds(5);

absl::StatusOr<outbound::Request> SignedRequest(db::Transaction& tx, const db::Row& row) {
  ASSIGN_OR_RETURN(const std::string secret, secrets::Unseal(row, "secret", row.Text("name_key")));
  ASSIGN_OR_RETURN(const v1::Endpoint endpoint,
                   FindEndpoint(tx, {.endpoint = Id(row.Text("endpoint_key"))}));
  outbound::Request request{.url = endpoint.url(),
                            .headers = {endpoint.headers().begin(), endpoint.headers().end()},
                            .body = row.Text("body"),
                            .needs_answer_body = false};
  const std::string id = row.Text("event_id");
  const int64_t time = absl::ToUnixSeconds(absl::Now());
  const std::string signature =
      crypto::HmacSha256(secret, absl::StrCat(id, ".", time, ".", request.body));
  request.headers.insert(request.headers.end(),
                         {"Content-Type: application/json", "webhook-id: " + id,
                          absl::StrCat("webhook-timestamp: ", time),
                          "webhook-signature: v1," + absl::Base64Escape(signature)});
  return request;
}

// After a failure the whole webhook rests for a second, so that a receiver that is down gets one
// call a second however much has piled up. An event is tried for three days, and its record is kept
// for seven; both count from its creation.
absl::Status RecordTry(db::Transaction& tx, int64_t id, int64_t webhook_id,
                       const absl::StatusOr<outbound::Answer>& answer) {
  constexpr absl::string_view kFree = R"sql(
    UPDATE webhooks SET busy_until = now() + CASE WHEN $2 THEN interval '0' ELSE '1 second' END
    WHERE id = $1)sql";
  constexpr absl::string_view kRecord = R"sql(
    WITH old AS (
      DELETE FROM webhook_deliveries WHERE id IN (
        SELECT id FROM webhook_deliveries
        WHERE create_time < now() - interval '7 days' AND due_time IS NULL AND id <> $1
        ORDER BY create_time LIMIT 8 FOR UPDATE SKIP LOCKED)
    )
    UPDATE webhook_deliveries SET tries = tries + 1, delivered = $2, message = $3,
      due_time = CASE WHEN NOT $2 AND create_time > now() - interval '3 days'
                      THEN now() + least(2 ^ least(tries, 20), 300) * interval '1 second' END
    WHERE id = $1)sql";
  const bool delivered = answer.ok() && answer->ok();
  RETURN_IF_ERROR(tx.Execute(kFree, {webhook_id, delivered}));
  return tx.Execute(kRecord, {id, delivered,
                              answer.ok() ? absl::StrCat("HTTP ", answer->status)
                                          : std::string(answer.status().message())});
}

// `request` is an error if the event cannot even be sent.
absl::Status Deliver(db::Pool& pool, int64_t id, int64_t webhook_id,
                     const absl::StatusOr<outbound::Request>& request,
                     const std::stop_token& stop) {
  const absl::StatusOr<outbound::Answer> answer =
      request.ok() ? outbound::Post(*request, stop) : request.status();
  return pool.Transact(db::Access::kWrite, absl::Now() + kTransactionTimeout,
                       [&](db::Transaction& tx) { return RecordTry(tx, id, webhook_id, answer); });
}

absl::StatusOr<DueWork> ClaimDelivery(db::Pool& pool, db::Transaction& tx) {
  // The claim outlasts a call's timeout.
  constexpr absl::string_view kClaim = R"sql(
    UPDATE webhooks SET busy_until = now() + interval '15 seconds' WHERE id = (
      SELECT id FROM webhooks w
      WHERE busy_until <= now()
        AND EXISTS (SELECT FROM webhook_deliveries WHERE webhook_id = w.id AND due_time <= now())
      ORDER BY busy_until LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED)
    RETURNING id)sql";
  constexpr absl::string_view kNext = R"sql(
    SELECT d.id, d.event_id, d.body, w.name_key, w.endpoint_key, w.secret, w.seal_key
    FROM webhook_deliveries d JOIN webhooks w ON w.id = d.webhook_id
    WHERE w.id = $1 AND d.due_time <= now() ORDER BY d.due_time, d.id LIMIT 1)sql";
  constexpr absl::string_view kNextDue = R"sql(
    SELECT min(greatest(busy_until, due)) FROM webhooks w,
      LATERAL (SELECT min(due_time) AS due FROM webhook_deliveries WHERE webhook_id = w.id) d
    WHERE due IS NOT NULL)sql";
  ASSIGN_OR_RETURN(const db::Rows claimed, tx.Query(kClaim, {}));
  if (claimed.empty()) return NothingDueUntil(tx, kNextDue);
  const int64_t webhook_id = claimed.front().Int("id");
  ASSIGN_OR_RETURN(const db::Rows next, tx.Query(kNext, {webhook_id}));
  // Another replica has just sent it, so the claim is taken back.
  if (next.empty()) return absl::AbortedError("overtaken");
  return DueWork{{{0, std::bind_front(Deliver, std::ref(pool), next.front().Int("id"), webhook_id,
                                      SignedRequest(tx, next.front()))}}};
}

}  // namespace

WorkQueue WebhookDeliveries(db::Pool& pool) {
  return {.name = kWebhookQueue,
          .pool = pool,
          .claim = std::bind_front(ClaimDelivery, std::ref(pool)),
          .threads = kThreads};
}

}  // namespace serin::admin
