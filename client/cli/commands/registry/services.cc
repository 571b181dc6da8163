#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/registry/registry_parameters.h"
#include "client/cli/input/rollout_values.h"
#include "client/cli/input/target.h"
#include "client/cli/output/table.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "serin/v1/registry.pb.h"

namespace serin::cli {
namespace {

// "version=2:10%".
absl::StatusOr<v1::Service::Split> ParseSplit(const std::string& text) {
  const size_t equals = text.find('=');
  const size_t colon = text.rfind(':');
  if (equals < colon && colon != std::string::npos) {
    const auto percents = ParsePercents(text.substr(colon + 1));
    if (percents.ok() && percents->size() == 1) {
      v1::Service::Split split;
      split.set_key(text.substr(0, equals));
      split.set_value(text.substr(equals + 1, colon - equals - 1));
      split.set_percent(percents->front());
      return split;
    }
  }
  return Error(reasons::kInvalidField, Quote(text),
               " is not a split: write KEY=VALUE:PERCENT, such as version=2:10, or `none`");
}

std::string SplitText(const v1::Service& service) {
  if (!service.has_split()) return "none";
  const v1::Service::Split& split = service.split();
  return absl::StrCat(split.percent(), "% to ", split.key(), "=", split.value(),
                      split.rollout().empty() ? "" : ", set by " + split.rollout());
}

std::string HealthyText(const v1::Service& service) {
  return absl::StrCat(service.healthy_count(), " of ", service.instance_count());
}

absl::StatusOr<v1::Service> ServiceFields(const Arguments& args) {
  v1::Service service;
  service.set_app(args.Text("--app"));
  service.set_selector(args.Text("--selector"));
  ASSIGN_OR_RETURN(const std::optional<double> threshold,
                   OptionalNumberOf(args, "--protect-threshold"));
  service.set_protect_threshold(threshold.value_or(0));
  if (args.Has("--split") && args.Text("--split") != "none") {
    ASSIGN_OR_RETURN(*service.mutable_split(), ParseSplit(args.Text("--split")));
  }
  return service;
}

absl::Status CreateService(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, ServiceOf(run.args()));
  v1::CreateServiceRequest request;
  request.set_name(name.str());
  ASSIGN_OR_RETURN(*request.mutable_service(), ServiceFields(run.args()));
  ASSIGN_OR_RETURN(*request.mutable_service()->mutable_metadata(), MetadataOf(run.args()));
  ASSIGN_OR_RETURN(const auto service, run.Call<v1::Service>(request));
  run.Report(service, "Created service " + ServiceTitle(name) + ".");
  return absl::OkStatus();
}

absl::Status ListServices(Invocation& run) {
  v1::ListServicesRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  request.set_tenant(run.args().Text("--tenant"));
  request.set_group(run.args().Text("--group"));
  return run.ListAndReport(request, &v1::ListServicesResponse::services,
                           {"SERVICE", "TENANT", "GROUP", "APP", "HEALTHY"},
                           [](const v1::Service& service) -> Row {
                             const auto name = ParsedOrEmpty(service.name());
                             return {name.service.str() + "/" + name.env.str(), name.tenant.str(),
                                     name.group.str(), OrDash(service.app()), HealthyText(service)};
                           });
}

absl::Status ShowService(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, ServiceOf(run.args()));
  ASSIGN_OR_RETURN(const auto service, run.Get<v1::GetServiceRequest, v1::Service>(name.str()));
  run.Report(service,
             Tabulate({{"Service:", ServiceTitle(ParsedOrEmpty(service.name()))},
                       {"App:", service.app().empty() ? "none" : service.app()},
                       {"Healthy:", HealthyText(service)},
                       {"Metadata:", MetadataText(service.metadata())},
                       {"Protect threshold:", absl::StrCat(service.protect_threshold())},
                       {"Selector:", service.selector().empty() ? "none" : service.selector()},
                       {"Split:", SplitText(service)},
                       {"Created:", TimeText(service.create_time())},
                       {"Etag:", service.etag()}}));
  return absl::OkStatus();
}

absl::Status UpdateService(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName name, ServiceOf(args));
  v1::UpdateServiceRequest request;
  ASSIGN_OR_RETURN(*request.mutable_service(), ServiceFields(args));
  request.mutable_service()->set_name(name.str());
  request.mutable_service()->set_etag(args.Text("--etag"));
  ASSIGN_OR_RETURN(*request.mutable_set_metadata(), MetadataOf(args));
  for (const std::string& key : args.All("--unset")) request.add_clear_keys(key);
  ASSIGN_OR_RETURN(const google::protobuf::FieldMask given,
                   UpdateMaskOf(args, {"--metadata", "--unset", "--protect-threshold", "--selector",
                                       "--split", "--app"}));
  // The metadata is changed key by key, which needs no path.
  for (const std::string& path : given.paths()) {
    if (path != "metadata" && path != "unset") request.mutable_update_mask()->add_paths(path);
  }
  ASSIGN_OR_RETURN(const auto service, run.Call<v1::Service>(request));
  run.Report(service, absl::StrCat("Updated service ", ServiceTitle(ParsedOrEmpty(service.name())),
                                   ", at revision ", service.revision(), "."));
  return absl::OkStatus();
}

absl::Status DeleteService(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, ServiceOf(run.args()));
  return Delete<v1::DeleteServiceRequest, v1::RegistryChange>(run, name.str(),
                                                              "service " + ServiceTitle(name), "");
}

std::vector<Parameter> WithServiceOptions(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.begin(),
      {MetadataOption(),
       Option("--protect-threshold", "SHARE",
              "0 to 1: if at most this share is healthy, serve all instances as healthy"),
       TextOption("--selector",
                  "A rule that matches subscribers' labels to instances' metadata; empty for none"),
       Option("--split", "KEY=VALUE:PERCENT",
              "Send this share of traffic to instances with this metadata; or `none`"),
       Option("--app", "APP", "The app whose roles and access keys apply to it")});
  return WithService(std::move(parameters));
}

}  // namespace

Command ServiceCommand() {
  return {.name = "service",
          .summary = "Manage the services in the registry",
          .subcommands = {
              {.name = "list",
               .summary = "List an environment's services",
               .examples = {"serin service list dev"},
               .parameters = {Positional("ENV", "The environment"), TenantOption(), GroupOption()},
               .run = ListServices},
              {.name = "show",
               .summary = "Show a service",
               .examples = {"serin service show orders/dev"},
               .parameters = WithService({}),
               .run = ShowService},
              Guarded({.name = "update",
                       .summary = "Change a service's settings; those not given stay as they are",
                       .examples = {"serin service update orders/dev --protect-threshold 0.5",
                                    "serin service update orders/dev --selector "
                                    "'CONSUMER.label.zone = PROVIDER.label.zone'",
                                    "serin service update orders/dev --split version=2:10"},
                       .parameters = WithServiceOptions(
                           {Repeated(Option("--unset", "KEY", "Remove a key of the metadata")),
                            Option("--etag", "ETAG",
                                   "Fail if it has changed since `show` printed this etag")}),
                       .run = UpdateService}),
              Guarded({.name = "create",
                       .summary = "Create a service before its first instance registers",
                       .examples = {"serin service create orders/dev --app shop"},
                       .parameters = WithServiceOptions({}),
                       .run = CreateService}),
              Guarded({.name = "delete",
                       .summary = "Delete a service that has no instances",
                       .examples = {"serin service delete orders/dev"},
                       .parameters = WithService({YesFlag()}),
                       .run = DeleteService}),
          }};
}

}  // namespace serin::cli
