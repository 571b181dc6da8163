#include "absl/strings/numbers.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/config/app_access.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "serin/v1/catalog.pb.h"

namespace serin::cli {
namespace {

v1::App AppFields(const Arguments& args) {
  v1::App app;
  app.set_display_name(args.Text("--display-name"));
  app.set_description(args.Text("--description"));
  return app;
}

absl::Status CreateApp(Invocation& run) {
  v1::CreateAppRequest request;
  request.set_app_id(run.args().Text("APP"));
  *request.mutable_app() = AppFields(run.args());
  ASSIGN_OR_RETURN(const auto app, run.Call<v1::App>(request));
  run.Report(app, "Created app " + DisplayName(app.name()) + ".");
  return absl::OkStatus();
}

absl::Status ListApps(Invocation& run) {
  return run.ListAndReport(v1::ListAppsRequest(), &v1::ListAppsResponse::apps,
                           {"APP", "DISPLAY NAME", "DESCRIPTION"}, [](const v1::App& app) -> Row {
                             return {DisplayName(app.name()), app.display_name(),
                                     app.description()};
                           });
}

absl::Status ShowApp(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, AppName(run.args().Text("APP")));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto app, portal.Get<v1::GetAppRequest, v1::App>(name));
  std::vector<Row> rows{
      {"App:", DisplayName(app.name())},
      {"Display name:", app.display_name()},
      {"Description:", app.description()},
      {"Open API:", app.guard_open_api() ? "guarded" : "not guarded, as in Apollo"},
      {"Created:", TimeText(app.create_time())}};
  ASSIGN_OR_RETURN(const auto environments, FetchAppAccess(portal, name));
  for (const v1::AppAccess& access : environments) {
    rows.push_back({"In " + LastId(access.name()) + ":", AccessText(access)});
  }
  run.Report(app, Tabulate(rows));
  return absl::OkStatus();
}

absl::Status UpdateApp(Invocation& run) {
  v1::UpdateAppRequest request;
  *request.mutable_app() = AppFields(run.args());
  ASSIGN_OR_RETURN(*request.mutable_app()->mutable_name(), AppName(run.args().Text("APP")));
  bool is_guarded = false;
  if (run.args().Has("--guard-open-api") &&
      !absl::SimpleAtob(run.args().Text("--guard-open-api"), &is_guarded)) {
    return Error(reasons::kInvalidField, "--guard-open-api takes true or false");
  }
  request.mutable_app()->set_guard_open_api(is_guarded);
  ASSIGN_OR_RETURN(
      *request.mutable_update_mask(),
      UpdateMaskOf(run.args(), {"--display-name", "--description", "--guard-open-api"}));
  ASSIGN_OR_RETURN(const auto app, run.Call<v1::App>(request));
  run.Report(app, "Updated app " + DisplayName(app.name()) + ".");
  return absl::OkStatus();
}

absl::Status DeleteApp(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, AppName(run.args().Text("APP")));
  return Delete<v1::DeleteAppRequest>(run, name, "app " + DisplayName(name),
                                      ", with its configuration in every environment");
}

}  // namespace

Command AppCommand() {
  const Parameter app = Positional("APP", "The app's name");
  const Parameter display_name =
      TextOption("--display-name", "The name to show in lists and in the console");
  return {
      .name = "app",
      .summary = "Manage apps",
      .subcommands = {
          {.name = "create",
           .summary = "Add an app to every environment",
           .details = "It starts with the cluster `default` and the namespace `application`.",
           .examples = {"serin app create shop"},
           .parameters = {app, display_name, DescriptionOption()},
           .run = CreateApp},
          {.name = "list",
           .summary = "List the apps that you may see",
           .examples = {"serin app list"},
           .run = ListApps},
          {.name = "show",
           .summary = "Show an app, and in which environments its clients need an access key",
           .examples = {"serin app show shop"},
           .parameters = {app},
           .run = ShowApp},
          {.name = "update",
           .summary = "Change an app's display name, description or settings",
           .examples = {"serin app update shop --description \"The storefront\"",
                        "serin app update shop --guard-open-api true"},
           .parameters = {app, display_name, DescriptionOption(),
                          Option(
                              "--guard-open-api", "true|false",
                              "Whether a drastic change by Apollo's Open API needs ?force=true")},
           .run = UpdateApp},
          OpenAppCommand(),
          CloseAppCommand(),
          Guarded(
              {.name = "delete",
               .summary = "Delete an app, in every environment",
               .examples = {"serin app delete shop"},
               .parameters = {app,
                              Flag("--force", "Even if clients read it or other apps override it"),
                              YesFlag()},
               .run = DeleteApp}),
      }};
}

}  // namespace serin::cli
