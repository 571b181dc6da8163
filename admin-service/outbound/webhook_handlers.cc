#include <algorithm>

#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/outbox.h"
#include "admin-service/outbound/endpoint_store.h"
#include "admin-service/outbound/handlers.h"
#include "admin-service/outbound/webhook_store.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/limits.h"
#include "common/model/scope.h"

namespace serin::admin {
namespace {

constexpr size_t kSigningSecretBytes = 32;

absl::Status CheckEventTypes(const v1::Webhook& fields) {
  RETURN_IF_ERROR(limits::CheckCount("event types", fields.events_size(), kEventTypes.size()));
  for (const std::string& wanted : fields.events()) {
    const auto is_taken = [&wanted](const char* type) { return MatchesEventType(wanted, type); };
    if (std::ranges::any_of(kEventTypes, is_taken)) continue;
    return Error(reasons::kInvalidField, "there is no event ", Quote(wanted),
                 "; there are release, request and rollout, and within them ",
                 absl::StrJoin(kEventTypes, ", "));
  }
  return absl::OkStatus();
}

// With the endpoint's id and the scope in their stored spellings.
absl::StatusOr<v1::Webhook> CheckedFields(Write& write, v1::Webhook fields) {
  RETURN_IF_ERROR(CheckEventTypes(fields));
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kEndpoint, fields.endpoint()));
  ASSIGN_OR_RETURN(const v1::Endpoint endpoint, LockEndpoint(write, {.endpoint = id}));
  ASSIGN_OR_RETURN(const Scope allowed, Scope::Parse(endpoint.scope()));
  ASSIGN_OR_RETURN(const Scope scope,
                   Scope::Parse(fields.scope().empty() ? endpoint.scope() : fields.scope()));
  if (!allowed.Covers(scope)) {
    return Error(reasons::kInvalidField, "endpoint ", id.str(), " is only for ", allowed.target());
  }
  // A typing mistake would otherwise send nothing, silently.
  if (!scope.app.empty()) RETURN_IF_ERROR(FindApp(write.tx(), {.app = scope.app}).status());
  if (!scope.env.empty()) RETURN_IF_ERROR(FindEnvironment(write.tx(), {.env = scope.env}).status());
  fields.set_endpoint(id.key());
  fields.set_scope(scope.str());
  return fields;
}

absl::StatusOr<v1::CreateWebhookResponse> CreateWebhook(Write& write,
                                                        const v1::CreateWebhookRequest& request) {
  ResourceName name;
  ASSIGN_OR_RETURN(name.webhook, Id::Parse(IdKind::kWebhook, request.webhook_id()));
  ASSIGN_OR_RETURN(const v1::Webhook fields, CheckedFields(write, request.webhook()));
  const std::string secret = crypto::RandomBytes(kSigningSecretBytes);
  v1::CreateWebhookResponse response;
  ASSIGN_OR_RETURN(*response.mutable_webhook(), InsertWebhook(write, name, fields, secret));
  response.set_secret("whsec_" + absl::Base64Escape(secret));
  write.SetAuditResource(name);
  return response;
}

absl::StatusOr<google::protobuf::Empty> DeleteWebhook(Write& write,
                                                      const v1::DeleteWebhookRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kWebhook}));
  ASSIGN_OR_RETURN(const int64_t id, FindWebhookId(write.tx(), name));
  RETURN_IF_ERROR(RemoveWebhook(write, id));
  write.SetAuditResource(name);
  return google::protobuf::Empty();
}

absl::StatusOr<google::protobuf::Empty> PingWebhook(Write& write,
                                                    const v1::PingWebhookRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kWebhook}));
  ASSIGN_OR_RETURN(const int64_t id, FindWebhookId(write.tx(), name));
  v1::Event event;
  event.set_type("ping");
  event.set_resource(name.str());
  event.set_actor(UserNamed(write.actor().user));
  RETURN_IF_ERROR(EmitTo(write.tx(), id, event));
  write.SetAuditResource(name);
  return google::protobuf::Empty();
}

absl::StatusOr<v1::ListWebhookDeliveriesResponse> ListWebhookDeliveries(
    Read& read, const v1::ListWebhookDeliveriesRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.parent(), {NameKind::kWebhook}));
  ASSIGN_OR_RETURN(const int64_t id, FindWebhookId(read.tx(), name));
  return ListDeliveryPage(read.tx(), id, request);
}

}  // namespace

void AddWebhookHandlers(Router& router) {
  router.AddAll(CreateWebhook, ListWebhooks, DeleteWebhook, PingWebhook, ListWebhookDeliveries);
}

}  // namespace serin::admin
