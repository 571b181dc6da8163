#include "absl/strings/str_join.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "serin/v1/webhooks.pb.h"

namespace serin::cli {
namespace {

absl::Status CreateWebhook(Invocation& run) {
  const Arguments& args = run.args();
  v1::CreateWebhookRequest request;
  request.set_webhook_id(args.Text("NAME"));
  v1::Webhook& fields = *request.mutable_webhook();
  fields.set_endpoint(args.Text("--endpoint"));
  if (args.Has("--on")) {
    ASSIGN_OR_RETURN(const Scope scope, ParseScope(args.Text("--on")));
    fields.set_scope(scope.str());
  }
  for (const std::string& type : args.All("--event")) fields.add_events(type);
  ASSIGN_OR_RETURN(const auto created, run.Call<v1::CreateWebhookResponse>(request));
  if (created.secret().empty()) {
    return absl::UnavailableError(
        "the webhook was made, but its secret was lost on the way; "
        "delete it and create it again");
  }
  run.Report(created, created.secret());
  run.Note("Created webhook ", LastId(created.webhook().name()),
           ". Its receiver checks signatures with this secret, which is not shown again.");
  return absl::OkStatus();
}

absl::Status ListWebhooks(Invocation& run) {
  return run.ListAndReport(
      v1::ListWebhooksRequest(), &v1::ListWebhooksResponse::webhooks,
      {"WEBHOOK", "ENDPOINT", "ON", "EVENTS"}, [](const v1::Webhook& webhook) -> Row {
        return {LastId(webhook.name()), webhook.endpoint(), DisplayScope(webhook.scope()),
                webhook.events().empty() ? "all" : absl::StrJoin(webhook.events(), " ")};
      });
}

absl::Status PingWebhook(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, WebhookName(run.args().Text("NAME")));
  ASSIGN_OR_RETURN(const auto reply,
                   run.Get<v1::PingWebhookRequest, google::protobuf::Empty>(name));
  run.Report(reply,
             "Queued a ping; `serin webhook deliveries " + LastId(name) + "` shows how it went.");
  return absl::OkStatus();
}

absl::Status ListDeliveries(Invocation& run) {
  constexpr size_t kDefaultDeliveryLimit = 50;
  v1::ListWebhookDeliveriesRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), WebhookName(run.args().Text("NAME")));
  return run.ListAndReport(
      request, &v1::ListWebhookDeliveriesResponse::deliveries,
      {"TIME", "EVENT", "RESOURCE", "STATE", "TRIES", "LAST TRY"},
      [](const v1::WebhookDelivery& delivery) -> Row {
        return {TimeText(delivery.create_time()), delivery.event_type(),
                DisplayName(delivery.resource()), EnumWord(delivery.state()),
                absl::StrCat(delivery.tries()),   delivery.message()};
      },
      LimitOf(run.args(), kDefaultDeliveryLimit));
}

absl::Status DeleteWebhook(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, WebhookName(run.args().Text("NAME")));
  return Delete<v1::DeleteWebhookRequest>(run, name, "webhook " + LastId(name),
                                          ", with what it has yet to send");
}

}  // namespace

Command WebhookCommand() {
  const Parameter name = Positional("NAME", "The webhook's name");
  return {
      .name = "webhook",
      .summary = "Post release, request and rollout events to other systems",
      .subcommands = {
          {.name = "create",
           .summary = "Add a webhook, and print the secret that it signs with",
           .examples = {"serin webhook create chat --endpoint chat --on '*/prod' --event request"},
           .parameters =
               {name, Required(Option("--endpoint", "NAME", "Where to post; see `serin endpoint`")),
                Option("--on", "SCOPE",
                       "Post only events in this scope; by default the endpoint's scope"),
                Repeated(Option(
                    "--event", "TYPE",
                    "An event, like release.published, or a group, like release; by default all"))},
           .run = CreateWebhook},
          {.name = "list",
           .summary = "List the webhooks",
           .examples = {"serin webhook list"},
           .run = ListWebhooks},
          {.name = "ping",
           .summary = "Send a webhook a test event",
           .examples = {"serin webhook ping chat"},
           .parameters = {name},
           .run = PingWebhook},
          {.name = "deliveries",
           .summary = "List the last week's deliveries, and the result of each",
           .examples = {"serin webhook deliveries chat"},
           .parameters = {name, LimitOption("List only the newest N; by default 50")},
           .run = ListDeliveries},
          {.name = "delete",
           .summary = "Delete a webhook",
           .examples = {"serin webhook delete chat"},
           .parameters = {name, YesFlag()},
           .run = DeleteWebhook},
      }};
}

}  // namespace serin::cli
