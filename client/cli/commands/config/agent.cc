#include "client/agent/agent.h"

#include <algorithm>
#include <mutex>
#include <string_view>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"

#include "client/agent/launch.h"
#include "client/agent/reserved_variables.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/config_address.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "client/cpp/conversions.h"
#include "client/cpp/settings.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/format.h"

namespace serin::cli {
namespace {

std::string InstallationOf(const sdk::Options& options, sdk::Variables& variables) {
  if (!variables["SERIN_CACHE_NAME"].empty()) return variables["SERIN_CACHE_NAME"];
  std::vector<std::string> addresses =
      options.addresses.empty() ? sdk::ToList(variables["SERIN_CONFIG"]) : options.addresses;
  std::ranges::sort(addresses);
  return absl::StrJoin(addresses, ",");
}

// The SDK's options for TARGET, except the logger. The SDK takes what no flag gives from SERIN_*.
// Commands with the same `purpose` accept the same releases, and so can share a cache.
absl::StatusOr<sdk::Options> ClientOptionsOf(Invocation& run, const std::string& purpose) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName target, ClientTargetOf(args));
  sdk::Options options{.app = target.app.str(),
                       .namespaces = {target.ns.str()},
                       .access_key = args.Text("--access-key"),
                       .cluster = target.cluster.str(),
                       .data_center = args.Text("--data-center"),
                       .client_id = args.Text("--client-id"),
                       .ip = args.Text("--ip"),
                       .labels = args.All("--label"),
                       .cache_directory = args.Text("--cache-dir"),
                       .cache_name = purpose,
                       .environment = target.env.str(),
                       // Files of settings belong to applications, and could contradict TARGET.
                       .app_properties = "/dev/null",
                       .server_properties = "/dev/null"};
  sdk::Variables variables = sdk::ProcessVariables();
  options.profiles = sdk::ToList(args.Has("--profile") ? absl::StrJoin(args.All("--profile"), ",")
                                                       : variables["SERIN_PROFILES"]);
  for (const std::string& profile : options.profiles)
    absl::StrAppend(&options.cache_name, "\nprofile ", profile);
  if (options.cache_directory.empty()) options.cache_directory = variables["SERIN_CACHE_DIR"];
  if (options.cache_directory.empty()) {
    options.cache_directory = sdk::DefaultCacheDirectory(variables);
  }
  const bool variables_say_where =
      !variables["SERIN_CONFIG"].empty() || !variables["SERIN_LOCAL_DIR"].empty();
  if (args.Has("--config") || !variables_say_where) {
    ASSIGN_OR_RETURN(const std::string addresses,
                     ConfigAddressWithFallback(target.env, options.cache_directory, run));
    options.addresses = sdk::ToList(addresses);
  }
  // Two installations may each have an environment of this name.
  absl::StrAppend(&options.cache_name, "\n", InstallationOf(options, variables));
  return options;
}

void PrintLogLine(Invocation& run, sdk::LogLevel level, std::string_view message) {
  if (level == sdk::LogLevel::kInfo) {
    run.Note(sdk::ToAbsl(message));
  } else {
    run.Warn(sdk::ToAbsl(message));
  }
}

void PrintApplied(Invocation& run, const sdk::NamespaceStatus& view, bool changed) {
  if (run.json()) {
    run.ReportJson(nlohmann::json{
        {"viewId", view.view_id},
        {"releases", view.releases},
        {"source", sdk::SourceName(view.source)},
        {"changed",
         changed}}.dump());
  } else {
    run.out().Print(absl::StrCat(
        changed ? "Wrote " : "Already current: ", run.args().Text("--out"), " from ",
        view.releases.empty() ? "a local file" : DisplayNames(view.releases, " + "), "."));
  }
  // A log that cannot be written is no reason to stop.
  run.out().Flush().IgnoreError();
}

absl::StatusOr<agent::ManagedFile> OpenManagedFile(const Arguments& args) {
  const std::string limit = args.Has("--timeout") ? args.Text("--timeout") : "30s";
  absl::Duration time_limit;
  if (!absl::ParseDuration(limit, &time_limit) || time_limit <= absl::ZeroDuration()) {
    return Error(reasons::kInvalidField, "--timeout takes a span such as 30s or 2m, not ",
                 Quote(limit));
  }
  if (args.Has("--check") && !absl::StrContains(args.Text("--check"), "{}")) {
    return Error(reasons::kInvalidField,
                 "--check runs before the file is replaced, so it needs {} for the new file's "
                 "path, as in 'nginx -t -c {}'");
  }
  return agent::ManagedFile::Open(args.Text("--out"), {"--check", args.Text("--check"), time_limit},
                                  {"--reload", args.Text("--reload"), time_limit});
}

absl::Status RunAgent(Invocation& run) {
  ASSIGN_OR_RETURN(const agent::ManagedFile file, OpenManagedFile(run.args()));
  ASSIGN_OR_RETURN(sdk::Options options, ClientOptionsOf(run, "agent " + file.path().native()));
  options.can_reject = run.args().Has("--check") || run.args().Has("--reload");
  std::mutex printing;
  options.logger = [&](sdk::LogLevel level, std::string_view message) {
    const std::scoped_lock lock(printing);
    PrintLogLine(run, level, message);
  };
  const auto on_applied = [&](const sdk::NamespaceStatus& view, bool changed) {
    const std::scoped_lock lock(printing);
    PrintApplied(run, view, changed);
  };
  return agent::SyncFile(file,
                         {.client = std::move(options),
                          .once = run.args().Has("--once"),
                          .is_env_file = agent::IsEnvFile(run.args().Text("--out"), file.path()),
                          .all_profiles = run.args().Has("--all-profiles"),
                          .allowed = run.args().All("--allow"),
                          .on_applied = on_applied});
}

absl::Status RunWithVariables(Invocation& run) {
  const Arguments& args = run.args();
  const agent::Naming naming{.prefix = args.Text("--prefix"),
                             .upper = args.Has("--upper"),
                             .allowed = args.All("--allow")};
  ASSIGN_OR_RETURN(sdk::Options options,
                   ClientOptionsOf(run, absl::StrCat("run ", naming.upper, naming.prefix)));
  const Format format = FormatOf(options.namespaces.front());
  if (format == Format::kXml || format == Format::kText) {
    return Error(reasons::kInvalidField, options.namespaces.front(), " is ", FormatName(format),
                 ", which has no keys; `serin agent --once` writes it to a file");
  }
  options.logger = [&run](sdk::LogLevel level, std::string_view message) {
    if (level != sdk::LogLevel::kInfo) PrintLogLine(run, level, message);
  };
  return agent::Launch(std::move(options), naming, args.All("COMMAND"));
}

std::vector<Parameter> WithSdkOptions(std::vector<Parameter> parameters) {
  parameters.insert(parameters.begin(), Positional("TARGET", "APP/ENV[/CLUSTER[/NAMESPACE]]"));
  parameters.insert(
      parameters.end(),
      {Option("--config", "HOST:PORT,...", "The config service; by default the environment's"),
       Option("--access-key", "KEY",
              "The app's access key (or SERIN_ACCESS_KEY, which `ps` does not show)"),
       Repeated(Option("--profile", "NAME", "An active Spring profile (or SERIN_PROFILES)")),
       PathOption("--cache-dir", "DIR",
                  "Where to cache the last good release (or SERIN_CACHE_DIR)")});
  return WithClientOptions(std::move(parameters));
}

}  // namespace

Command AgentCommand() {
  return {
      .name = "agent",
      .summary = "Keep a file in sync with a namespace, for a program with no SDK",
      .details =
          "Writes each release to a temporary file, runs --check on it, renames it into place\n"
          "and runs --reload. If either command fails, the file keeps or regains its last good\n"
          "content, and the release is reported as rejected. With --config it needs no portal or\n"
          "token.",
      .examples = {"serin agent edge/prod/default/nginx.txt --out /etc/nginx/nginx.conf "
                   "--check 'nginx -t -c {}' --reload ./reload.sh",
                   "serin agent shop/dev --out shop.properties --once"},
      .parameters = WithSdkOptions(
          {Required(PathOption("--out", "FILE", "The file to write")),
           Option("--check", "CMD",
                  "A shell command that validates the new file, whose path replaces {}"),
           Option("--reload", "CMD",
                  "A shell command to run once the file is in place; {} is its path"),
           Option("--timeout", "DURATION", "How long each command may take; by default 30s"),
           Repeated(Option("--allow", "NAME", "Let a .env file set this reserved variable")),
           Flag("--all-profiles",
                "Write every profile's section, for a program that chooses itself"),
           Flag("--once", "Bring the file up to date, and exit")}),
      .conflicts = {{"--profile", "--all-profiles"}},
      .run = RunAgent};
}

Command RunCommand() {
  return {
      .name = "run",
      .summary = "Start a program with a namespace's keys as environment variables",
      .details =
          "Loads the values once, from the cache if the config service is down, and replaces\n"
          "itself with the program. A release that sets a reserved variable, such as PATH or\n"
          "LD_PRELOAD, is rejected unless --allow names it. With --config it needs no portal or\n"
          "token.",
      .examples = {"serin run shop/dev -- printenv timeout",
                   "serin run shop/dev --upper --prefix SHOP_ -- ./shop --port 8000"},
      .parameters = WithSdkOptions(
          {Repeated(PathPositional("COMMAND", "The program and its arguments, after --")),
           Flag("--upper", "Turn db.pool-size into DB_POOL_SIZE"),
           Option("--prefix", "TEXT", "Put this before each variable's name"),
           Repeated(Option("--allow", "NAME", "Let a key set this reserved variable"))}),
      .run = RunWithVariables};
}

}  // namespace serin::cli
