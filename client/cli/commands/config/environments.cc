#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/config/app_access.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/metrics.h"
#include "client/cli/commands/rollouts/verdict_text.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "serin/v1/catalog.pb.h"
#include "serin/v1/metrics.pb.h"

namespace serin::cli {
namespace {

absl::StatusOr<v1::Environment> EnvironmentFields(const Arguments& args) {
  v1::Environment environment;
  if (args.Has("--require-access-key")) {
    bool required = false;
    if (!absl::SimpleAtob(args.Text("--require-access-key"), &required)) {
      return Error(reasons::kInvalidField, "--require-access-key takes true or false");
    }
    environment.set_require_access_key(required);
  }
  environment.set_required_approvals(static_cast<int32_t>(
      std::clamp<int64_t>(args.Number("--required-approvals"), -1, INT32_MAX)));
  if (args.Has("--undo-window")) {
    ASSIGN_OR_RETURN(*environment.mutable_undo_window(), DurationOf(args, "--undo-window"));
  }
  environment.set_description(args.Text("--description"));
  environment.set_config_address(args.Text("--config-address"));
  environment.set_strategy(args.Text("--strategy"));
  environment.set_metrics(args.Text("--metrics"));
  return environment;
}

std::string OpennessText(const v1::Environment& environment) {
  return environment.require_access_key() ? "closed" : "open";
}

absl::StatusOr<std::vector<std::string>> OpenAppsOf(const Portal& portal,
                                                    const std::string& environment) {
  ASSIGN_OR_RETURN(const auto apps, FetchAppAccess(portal, environment));
  std::vector<std::string> open;
  for (const v1::AppAccess& access : apps) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(access.name()));
    if (access.open()) open.push_back(name.app.str());
  }
  return open;
}

absl::Status CreateEnvironment(Invocation& run) {
  v1::CreateEnvironmentRequest request;
  request.set_environment_id(run.args().Text("ENV"));
  ASSIGN_OR_RETURN(*request.mutable_environment(), EnvironmentFields(run.args()));
  ASSIGN_OR_RETURN(const auto environment, run.Call<v1::Environment>(request));
  run.Report(environment, "Created environment " + DisplayName(environment.name()) + ".");
  if (environment.require_access_key()) {
    run.Advise("Its clients need an access key, from `serin key create APP/",
               LastId(environment.name()), "`.");
  }
  return absl::OkStatus();
}

absl::Status ListEnvironments(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(
      const auto environments,
      portal.List(v1::ListEnvironmentsRequest(), &v1::ListEnvironmentsResponse::environments));
  std::map<std::string, size_t> open_apps;
  for (const v1::Environment& environment : environments) {
    ASSIGN_OR_RETURN(const auto open, OpenAppsOf(portal, environment.name()));
    open_apps[environment.name()] = open.size();
  }
  run.ReportList(environments, {"ENV", "CONFIG ADDRESS", "ACCESS", "OPEN APPS", "DESCRIPTION"},
                 [&open_apps](const v1::Environment& environment) -> Row {
                   return {DisplayName(environment.name()), environment.config_address(),
                           OpennessText(environment),
                           absl::StrCat(open_apps.at(environment.name())),
                           environment.description()};
                 });
  return absl::OkStatus();
}

absl::Status ShowEnvironment(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, EnvironmentName(run.args().Text("ENV")));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto environment,
                   portal.Get<v1::GetEnvironmentRequest, v1::Environment>(name));
  ASSIGN_OR_RETURN(const auto open, OpenAppsOf(portal, name));
  run.Report(environment,
             Tabulate({{"Environment:", DisplayName(environment.name())},
                       {"Config address:", environment.config_address()},
                       {"Access:", OpennessText(environment)},
                       {"Open apps:", open.empty() ? "none" : absl::StrJoin(open, ", ")},
                       {"Approvals:", absl::StrCat(environment.required_approvals())},
                       {"Undo window:", DurationText(rpc::FromProto(environment.undo_window()))},
                       {"Strategy:", OrDash(environment.strategy())},
                       {"Metrics:", OrDash(environment.metrics())},
                       {"Description:", environment.description()},
                       {"Created:", TimeText(environment.create_time())}}));
  return absl::OkStatus();
}

absl::Status UpdateEnvironment(Invocation& run) {
  v1::UpdateEnvironmentRequest request;
  ASSIGN_OR_RETURN(*request.mutable_environment(), EnvironmentFields(run.args()));
  ASSIGN_OR_RETURN(*request.mutable_environment()->mutable_name(),
                   EnvironmentName(run.args().Text("ENV")));
  ASSIGN_OR_RETURN(*request.mutable_update_mask(),
                   UpdateMaskOf(run.args(), {"--config-address", "--description",
                                             "--require-access-key", "--required-approvals",
                                             "--undo-window", "--strategy", "--metrics"}));
  request.set_validate_only(run.args().Has("--dry-run"));
  ASSIGN_OR_RETURN(const auto environment, run.Call<v1::Environment>(request));
  const bool finds_series = request.validate_only() && !request.environment().metrics().empty();
  if (finds_series) {
    RETURN_IF_ERROR(ReportSeries(environment.name(), environment.metrics(), run));
  } else {
    run.Report(environment, absl::StrCat(request.validate_only() ? "Would update" : "Updated",
                                         " environment ", DisplayName(environment.name()), "."));
  }
  for (const std::string& warning : environment.warnings()) run.Warn(warning);
  if (!finds_series && !request.environment().metrics().empty()) {
    v1::FindSeriesRequest search;
    search.set_parent(environment.name());
    const absl::Status found = run.Call<v1::FindSeriesResponse>(search).status();
    if (!found.ok()) run.Warn(found.message(), "; rollouts there will hold until it answers");
  }
  return absl::OkStatus();
}

absl::Status DeleteEnvironment(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, EnvironmentName(run.args().Text("ENV")));
  return Delete<v1::DeleteEnvironmentRequest>(run, name, "environment " + DisplayName(name),
                                              ", with every app's configuration in it");
}

}  // namespace

Command EnvironmentCommand() {
  const Parameter env = Positional("ENV", "The environment's name");
  Parameter address = Option("--config-address", "HOST:PORT",
                             "Its config service, which `watch`, `agent` and `run` connect to");
  address.may_be_empty = true;
  const Parameter keys = Option("--require-access-key", "true|false",
                                "Whether clients need an access key; true for a new environment");
  const Parameter window =
      Option("--undo-window", "DURATION",
             "How long the latest change can be undone without approval; by default 24h");
  const Parameter approvals =
      Typed(Parameter::Type::kInteger,
            Option("--required-approvals", "N",
                   "How many releasers must approve a change, not counting its authors"));
  Parameter strategy =
      Option("--strategy", "NAME", "Roll every change out by this strategy; '' for none");
  strategy.may_be_empty = true;
  Parameter metrics =
      Option("--metrics", "ENDPOINT", "The Prometheus that scrapes its clients; '' for none");
  metrics.may_be_empty = true;
  return {
      .name = "env",
      .summary = "Manage environments",
      .subcommands = {
          {.name = "create",
           .summary = "Add an environment; it needs a config service of its own",
           .examples = {"serin env create staging --config-address 127.0.0.1:9082"},
           .parameters = {env, address, keys, approvals, window, strategy, metrics,
                          DescriptionOption()},
           .run = CreateEnvironment},
          {.name = "list",
           .summary = "List the environments",
           .examples = {"serin env list"},
           .run = ListEnvironments},
          {.name = "show",
           .summary = "Show an environment",
           .examples = {"serin env show dev"},
           .parameters = {env},
           .run = ShowEnvironment},
          {.name = "update",
           .summary = "Change an environment's settings",
           .details =
               "With --metrics, --dry-run shows which series it finds, and for how many clients.",
           .examples = {"serin env update staging --description \"Before prod\"",
                        "serin env update prod --metrics prometheus --dry-run",
                        "serin env update prod --strategy careful"},
           .parameters = {env, address, keys, approvals, window, strategy, metrics,
                          DescriptionOption(), DryRunFlag()},
           .run = UpdateEnvironment},
          {.name = "delete",
           .summary = "Delete an environment and everything in it",
           .examples = {"serin env delete staging"},
           .parameters = {env, Flag("--force", "Even if something is published in it"), YesFlag()},
           .run = DeleteEnvironment},
      }};
}

}  // namespace serin::cli
