#include "absl/strings/str_join.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/rollout_values.h"
#include "client/cli/input/target.h"
#include "client/cli/output/table.h"
#include "common/base/error.h"
#include "serin/v1/endpoints.pb.h"

namespace serin::cli {
namespace {

absl::StatusOr<ResourceName> EndpointNameOf(const Arguments& args) {
  ResourceName name;
  ASSIGN_OR_RETURN(name.endpoint, Id::Parse(IdKind::kEndpoint, args.Text("NAME")));
  return name;
}

absl::StatusOr<v1::Endpoint> EndpointFields(const Arguments& args) {
  v1::Endpoint endpoint;
  endpoint.set_description(args.Text("--description"));
  if (args.Has("--on")) {
    ASSIGN_OR_RETURN(const Scope scope, ParseScope(args.Text("--on")));
    endpoint.set_scope(scope.str());
  }
  for (const std::string& header : args.All("--header")) endpoint.add_headers(header);
  if (args.Has("--header-file")) {
    const std::string file = args.Text("--header-file");
    ASSIGN_OR_RETURN(const std::string text, ReadTextFile(file));
    const std::vector<std::string> headers = HeadersIn(text);
    // Likely a secret that failed to arrive, and an update would drop the one that is stored.
    if (headers.empty()) {
      return Error(reasons::kInvalidField, FileTitle(file),
                   " has no headers: write one `Name: value` on each line");
    }
    for (const std::string& header : headers) endpoint.add_headers(header);
  }
  return endpoint;
}

std::string EndpointSummary(const v1::Endpoint& endpoint) {
  return absl::StrCat("endpoint ", LastId(endpoint.name()), ", at ", endpoint.origin(), ", for ",
                      DisplayScope(endpoint.scope()), ".");
}

absl::Status CreateEndpoint(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, EndpointNameOf(run.args()));
  v1::CreateEndpointRequest request;
  request.set_endpoint_id(name.endpoint.str());
  ASSIGN_OR_RETURN(*request.mutable_endpoint(), EndpointFields(run.args()));
  request.mutable_endpoint()->set_url(run.args().Text("URL"));
  ASSIGN_OR_RETURN(const auto endpoint, run.Call<v1::Endpoint>(request));
  run.Report(endpoint, "Created " + EndpointSummary(endpoint));
  return absl::OkStatus();
}

absl::Status UpdateEndpoint(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName name, EndpointNameOf(args));
  v1::UpdateEndpointRequest request;
  v1::Endpoint& fields = *request.mutable_endpoint();
  ASSIGN_OR_RETURN(fields, EndpointFields(args));
  fields.set_name(name.str());
  fields.set_url(args.Text("--url"));
  google::protobuf::FieldMask& mask = *request.mutable_update_mask();
  if (args.Has("--url")) mask.add_paths("url");
  if (!fields.headers().empty() || args.Has("--no-headers")) mask.add_paths("headers");
  if (args.Has("--on")) mask.add_paths("scope");
  if (args.Has("--description")) mask.add_paths("description");
  if (mask.paths().empty()) {
    return Error(reasons::kInvalidField,
                 "nothing to update: give --url, --header, --header-file, --no-headers, --on or "
                 "--description");
  }
  ASSIGN_OR_RETURN(const auto endpoint, run.Call<v1::Endpoint>(request));
  run.Report(endpoint, "Updated " + EndpointSummary(endpoint));
  return absl::OkStatus();
}

absl::Status ListEndpoints(Invocation& run) {
  return run.ListAndReport(
      v1::ListEndpointsRequest(), &v1::ListEndpointsResponse::endpoints,
      {"ENDPOINT", "ORIGIN", "FOR", "HEADERS", "DESCRIPTION"},
      [](const v1::Endpoint& endpoint) -> Row {
        return {LastId(endpoint.name()), endpoint.origin(), DisplayScope(endpoint.scope()),
                OrDash(absl::StrJoin(endpoint.header_names(), ",")), endpoint.description()};
      });
}

absl::Status DeleteEndpoint(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, EndpointNameOf(run.args()));
  return Delete<v1::DeleteEndpointRequest>(run, name.str(), "endpoint " + name.endpoint.str(), "");
}

std::vector<Parameter> WithEndpointOptions(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {Repeated(Option("--header", "'NAME: VALUE'", "A header to send with every call")),
       PathOption("--header-file", "FILE", "Headers, one on each line; - is standard input"),
       Option("--on", "APP[/ENV]",
              "The apps that may use it; either part may be *; by default all"),
       DescriptionOption()});
  return parameters;
}

}  // namespace

Command EndpointCommand() {
  const Parameter name =
      Positional("NAME", "The name by which gates, pipelines and webhooks refer to it");
  return {
      .name = "endpoint",
      .summary = "Manage endpoints: outside services that gates, pipelines and webhooks may call",
      .details = "Only administrators can use these commands.",
      .subcommands = {
          {.name = "create",
           .summary = "Add an endpoint: a Prometheus server, or a webhook's receiver",
           .details = "The URL's path and the headers' values are never shown again.\n"
                      "--header-file keeps a secret out of the shell's history.",
           .examples = {"serin endpoint create metrics http://prometheus.example.com:9090",
                        "serin endpoint create smoke-tests https://ci.example.com/smoke "
                        "--header-file token.txt --on shop"},
           .parameters = WithEndpointOptions(
               {name, Positional("URL", "Its URL; for Prometheus, the part before /api/v1/query")}),
           .run = CreateEndpoint},
          {.name = "list",
           .summary = "List endpoints, without their secrets",
           .examples = {"serin endpoint list"},
           .run = ListEndpoints},
          {.name = "update",
           .summary = "Change an endpoint; running rollouts get the change too",
           .details = "Headers that are given replace all earlier ones.",
           .examples = {"serin endpoint update metrics --header 'X-Scope-OrgID: shop'"},
           .parameters = WithEndpointOptions({name, Option("--url", "URL", "The new URL"),
                                              Flag("--no-headers", "Remove every header")}),
           .conflicts = {{"--no-headers", "--header"}, {"--no-headers", "--header-file"}},
           .run = UpdateEndpoint},
          {.name = "delete",
           .summary = "Delete an endpoint that no gate uses",
           .examples = {"serin endpoint delete metrics"},
           .parameters = {name, YesFlag()},
           .run = DeleteEndpoint},
      }};
}

}  // namespace serin::cli
