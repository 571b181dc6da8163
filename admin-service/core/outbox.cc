#include "admin-service/core/outbox.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "google/protobuf/util/json_util.h"

#include "admin-service/core/lookup.h"
#include "admin-service/core/workers.h"
#include "common/base/crypto.h"
#include "common/model/scope.h"

namespace serin::admin {
namespace {

constexpr size_t kEventIdBytes = 12;

bool Wants(const db::Row& webhook, const v1::Event& event, const Scope& about) {
  const absl::StatusOr<Scope> scope = Scope::Parse(webhook.Text("scope"));
  const std::vector<std::string> types =
      absl::StrSplit(webhook.Text("events"), ' ', absl::SkipEmpty());
  const auto takes = [&event](const std::string& type) {
    return MatchesEventType(type, event.type());
  };
  return scope.ok() && scope->Covers(about) && (types.empty() || std::ranges::any_of(types, takes));
}

absl::Status Enqueue(db::Transaction& tx, const std::vector<int64_t>& webhook_ids,
                     v1::Event event) {
  // The lock passes over a webhook that has just been deleted, which must not fail a rollback.
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO webhook_deliveries (webhook_id, event_id, event_type, resource, body)
    SELECT id, $2, $3, $4, $5 FROM webhooks WHERE id = ANY($1) FOR KEY SHARE)sql";
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  event.set_id("evt_" + crypto::RandomHex(kEventIdBytes));
  *event.mutable_time() = ToTimestamp(now);
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string body;
  const auto printed = google::protobuf::util::MessageToJsonString(event, &body, options);
  if (!printed.ok()) return absl::InternalError(printed.ToString());
  RETURN_IF_ERROR(WakeWorkers(tx, kWebhookQueue));
  return tx.Execute(kSql, {webhook_ids, event.id(), event.type(), event.resource(), body});
}

}  // namespace

bool MatchesEventType(absl::string_view wanted, absl::string_view type) {
  return wanted == type || wanted == type.substr(0, type.find('.'));
}

absl::Status Emit(db::Transaction& tx, v1::Event event) {
  ASSIGN_OR_RETURN(const db::Rows webhooks, tx.Query("SELECT id, scope, events FROM webhooks", {}));
  ASSIGN_OR_RETURN(const ResourceName target, ResourceName::Parse(event.target()));
  std::vector<int64_t> ids;
  for (const db::Row& webhook : webhooks) {
    if (Wants(webhook, event, Scope::Of(target))) ids.push_back(webhook.Int("id"));
  }
  return ids.empty() ? absl::OkStatus() : Enqueue(tx, ids, std::move(event));
}

absl::Status EmitTo(db::Transaction& tx, int64_t webhook_id, v1::Event event) {
  return Enqueue(tx, {webhook_id}, std::move(event));
}

}  // namespace serin::admin
