#include <algorithm>

#include "absl/strings/numbers.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/status/error.h"
#include "serin/v1/catalog.pb.h"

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
  environment.set_description(args.Text("--description"));
  environment.set_config_address(args.Text("--config-address"));
  return environment;
}

absl::Status CreateEnvironment(Invocation& run) {
  v1::CreateEnvironmentRequest request;
  request.set_environment_id(run.args().Text("ENV"));
  ASSIGN_OR_RETURN(*request.mutable_environment(), EnvironmentFields(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto environment, portal.Call<v1::Environment>(request));
  run.Report(environment, "Created environment " + DisplayName(environment.name()) + ".");
  return absl::OkStatus();
}

absl::Status ListEnvironments(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(
      const auto environments,
      portal.List(v1::ListEnvironmentsRequest(), &v1::ListEnvironmentsResponse::environments));
  run.ReportList(environments, {"ENV", "CONFIG ADDRESS", "DESCRIPTION"},
                 [](const v1::Environment& environment) -> Row {
                   return {DisplayName(environment.name()), environment.config_address(),
                           environment.description()};
                 });
  return absl::OkStatus();
}

absl::Status ShowEnvironment(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, EnvironmentName(run.args().Text("ENV")));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto environment,
                   portal.Get<v1::GetEnvironmentRequest, v1::Environment>(name));
  run.Report(environment,
             Tabulate({{"Environment:", DisplayName(environment.name())},
                       {"Config address:", environment.config_address()},
                       {"Access keys:", environment.require_access_key() ? "required" : "optional"},
                       {"Approvals:", absl::StrCat(environment.required_approvals())},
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
                                             "--require-access-key", "--required-approvals"}));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto environment, portal.Call<v1::Environment>(request));
  run.Report(environment, "Updated environment " + DisplayName(environment.name()) + ".");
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
  Parameter address = Option("--config-address", "HOST:PORT", "Its config service, for `watch`");
  address.may_be_empty = true;
  const Parameter keys =
      Option("--require-access-key", "true|false", "Refuse every client without an access key");
  const Parameter approvals =
      Typed(Parameter::Type::kInteger,
            Option("--required-approvals", "N",
                   "How many releasers other than its authors must approve a change"));
  return {
      .name = "env",
      .summary = "Manage environments",
      .subcommands = {
          {.name = "create",
           .summary = "Add an environment; it needs a config service of its own",
           .examples = {"serin env create staging --config-address 127.0.0.1:9082"},
           .parameters = {env, address, keys, approvals, DescriptionOption()},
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
           .examples = {"serin env update staging --description \"Before prod\""},
           .parameters = {env, address, keys, approvals, DescriptionOption()},
           .run = UpdateEnvironment},
          {.name = "delete",
           .summary = "Delete an environment, with all that is in it",
           .examples = {"serin env delete staging"},
           .parameters = {env, Flag("--force", "Even if something is published in it"), YesFlag()},
           .run = DeleteEnvironment},
      }};
}

}  // namespace serin::cli
