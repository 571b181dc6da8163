#include "nlohmann/json.hpp"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/contexts.h"
#include "client/cli/input/prompt.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/model/address.h"
#include "serin/v1/access.pb.h"

namespace serin::cli {
namespace {

nlohmann::json ContextJson(const std::string& name, const Login& login, bool current) {
  return {{"name", name}, {"portal", login.portal}, {"current", current}};
}

void WarnIfVariablesWin(Invocation& run) {
  const ConnectionSettings variables = ConnectionVariables();
  if (variables.portal.empty() && variables.token.empty() && variables.context.empty()) return;
  run.Warn(
      "SERIN_PORTAL, SERIN_TOKEN and SERIN_CONTEXT come before the current context, and this "
      "shell sets at least one");
}

absl::StatusOr<std::string> PortalToLogInTo(const Arguments& args) {
  if (args.Has("PORTAL")) return args.Text("PORTAL");
  if (args.Has("--portal")) return args.Text("--portal");
  if (args.Has("--context")) {
    ASSIGN_OR_RETURN(const Contexts contexts, LoadContexts(ContextsFile()));
    if (const auto known = contexts.Find(args.Text("--context")); known.ok()) return known->portal;
  }
  if (std::string portal = ConnectionVariables().portal; !portal.empty()) return portal;
  return Error(reasons::kInvalidField, "name the portal, as in `serin login 127.0.0.1:9070`");
}

absl::Status LogIn(Invocation& run) {
  const Arguments& args = run.args();
  Login login{.token = args.Text("--token")};
  ASSIGN_OR_RETURN(login.portal, PortalToLogInTo(args));
  RETURN_IF_ERROR(CheckGrpcAddress(login.portal));
  if (login.token.empty()) {
    const absl::StatusOr<std::string> typed = PromptForSecret("Token for " + login.portal);
    RETURN_IF_ERROR(Prefixed("standard input", typed.status()));
    login.token = *typed;
  }
  if (login.token.empty()) {
    return Error(reasons::kInvalidField, "no token was given: type it, or pipe it in");
  }
  const Portal portal({.portal = login.portal,
                       .token = login.token,
                       .portal_source = "this login",
                       .token_source = "this login"});
  ASSIGN_OR_RETURN(const auto caller, portal.Call<v1::Caller>(v1::GetCallerRequest()));

  const std::string name = args.Has("--context") ? args.Text("--context") : login.portal;
  RETURN_IF_ERROR(UpdateContexts(ContextsFile(), [&](Contexts& contexts) {
    contexts.logins[name] = login;
    contexts.current = name;
    return absl::OkStatus();
  }));
  run.ReportJsonOr(ContextJson(name, login, /*current=*/true).dump(),
                   absl::StrCat("Logged in to ", login.portal, " as ", DisplayName(caller.user()),
                                "; the current context is ", name, "."));
  WarnIfVariablesWin(run);
  return absl::OkStatus();
}

absl::Status ListContexts(Invocation& run) {
  ASSIGN_OR_RETURN(const Contexts contexts, LoadContexts(ContextsFile()));
  nlohmann::json listed = nlohmann::json::array();
  std::vector<Row> rows{{"CONTEXT", "PORTAL", "CURRENT"}};
  for (const auto& [name, login] : contexts.logins) {
    listed.push_back(ContextJson(name, login, name == contexts.current));
    rows.push_back({name, login.portal, name == contexts.current ? "*" : ""});
  }
  if (run.json()) {
    run.ReportJson(listed.dump());
  } else if (listed.empty()) {
    run.Note("There are none; make one with `serin login`.");
  } else {
    run.out().Print(Tabulate(rows));
  }
  return absl::OkStatus();
}

absl::Status UseContext(Invocation& run) {
  const std::string name = run.args().Text("NAME");
  Login login;
  RETURN_IF_ERROR(UpdateContexts(ContextsFile(), [&](Contexts& contexts) -> absl::Status {
    ASSIGN_OR_RETURN(login, contexts.Find(name));
    contexts.current = name;
    return absl::OkStatus();
  }));
  run.ReportJsonOr(ContextJson(name, login, /*current=*/true).dump(),
                   absl::StrCat("The current context is ", name, ", at ", login.portal, "."));
  WarnIfVariablesWin(run);
  return absl::OkStatus();
}

absl::Status DeleteContext(Invocation& run) {
  const std::string name = run.args().Text("NAME");
  const auto remove = [&](Contexts& contexts) -> absl::Status {
    RETURN_IF_ERROR(contexts.Find(name).status());
    contexts.logins.erase(name);
    if (contexts.current == name) contexts.current.clear();
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(UpdateContexts(ContextsFile(), remove));
  run.ReportJsonOr("{}", "Deleted context " + name + ".");
  return absl::OkStatus();
}

absl::Status ShowCaller(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto caller, portal.Call<v1::Caller>(v1::GetCallerRequest()));
  const Connection& connection = portal.connection();
  run.Report(caller,
             Tabulate({{"User:", DisplayName(caller.user())},
                       {"Roles:", RolesText(caller.roles())},
                       {"Portal:", connection.portal + ", from " + connection.portal_source},
                       {"Token:",
                        DisplayName(caller.token().name()) + ", from " + connection.token_source},
                       {"Limits:", LimitsText(caller.token())},
                       {"Expires:", ExpiryText(caller.token())}}));
  return absl::OkStatus();
}

}  // namespace

std::vector<Command> LoginCommands() {
  const Parameter name = Positional("NAME", "The context's name");
  return {
      {.name = "login",
       .summary = "Log in to a portal with a token, and save that as the current context",
       .details =
           "Reads the token from a hidden prompt, or from standard input. --context names the\n"
           "context; by default it is named after the portal.",
       .examples = {"serin login 127.0.0.1:9070 --context local"},
       .parameters = {Optional(
           Positional("PORTAL", "HOST:PORT; by default that of --context, or SERIN_PORTAL"))},
       .conflicts = {{"PORTAL", "--portal"}},
       .run = LogIn},
      {.name = "context",
       .summary = "Manage contexts: the logins that `serin login` has saved",
       .details =
           "They are in serin/contexts.json under $XDG_CONFIG_HOME or ~/.config, readable only by\n"
           "you.",
       .subcommands = {{.name = "list",
                        .summary = "List the contexts",
                        .examples = {"serin context list"},
                        .run = ListContexts},
                       {.name = "use",
                        .summary = "Make a context the current one",
                        .examples = {"serin context use local"},
                        .parameters = {name},
                        .run = UseContext},
                       {.name = "delete",
                        .summary = "Forget a context; its token stays valid until revoked",
                        .examples = {"serin context delete local"},
                        .parameters = {name},
                        .run = DeleteContext}}},
      {.name = "whoami",
       .summary =
           "Show your user and roles, and where the portal's address and the token came from",
       .examples = {"serin whoami"},
       .run = ShowCaller},
  };
}

}  // namespace serin::cli
