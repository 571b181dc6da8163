#include <algorithm>

#include "client/cli/commands/operations/migrate.h"
#include "client/cli/commands/parameters.h"
#include "client/migrate/nacos/migration.h"
#include "client/migrate/nacos/verify.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin::cli {
namespace {

// Splits NAME=ID. The id is empty if there is no `=`.
absl::StatusOr<std::pair<std::string, Id>> SplitOffId(const std::string& text, IdKind kind) {
  const size_t equals = text.rfind('=');
  if (equals == std::string::npos) return std::pair(text, Id());
  ASSIGN_OR_RETURN(const Id id, Id::Parse(kind, text.substr(equals + 1)));
  return std::pair(text.substr(0, equals), id);
}

absl::StatusOr<std::vector<std::pair<std::string, Id>>> AppsGivenBy(const Arguments& args,
                                                                    const std::string& option) {
  std::vector<std::pair<std::string, Id>> given;
  for (const std::string& text : args.All(option)) {
    ASSIGN_OR_RETURN(given.emplace_back(), SplitOffId(text, IdKind::kApp));
    if (given.back().first.empty() || given.back().second.empty())
      return Error(reasons::kInvalidField, option, " ", Quote(text), " must be like NAME=APP");
  }
  return given;
}

absl::StatusOr<std::vector<ConfigPattern>> PatternsGivenBy(const Arguments& args,
                                                           const std::string& option) {
  std::vector<ConfigPattern> patterns;
  for (const std::string& text : args.All(option)) {
    ASSIGN_OR_RETURN(ConfigPattern pattern, ConfigPattern::Parse(text));
    patterns.push_back(std::move(pattern));
  }
  return patterns;
}

absl::StatusOr<NacosChoices> NacosChoicesOf(const Arguments& args) {
  NacosChoices choices{.splits_by_app_name = args.Has("--split-by-app-name"),
                       .deletes_missing = args.Has("--delete-missing"),
                       .opens_publishing = args.Has("--open-publishing")};
  ASSIGN_OR_RETURN(choices.env, Id::Parse(IdKind::kEnvironment, args.Text("--env")));
  for (const std::string& text : args.All("--tenant")) {
    ASSIGN_OR_RETURN(const auto given, SplitOffId(text, IdKind::kCluster));
    ASSIGN_OR_RETURN(const auto name, nacos::ConfigName::From(given.first, "", "-"));
    choices.tenants[name.tenant] = given.second;
  }
  ASSIGN_OR_RETURN(const auto groups, AppsGivenBy(args, "--group"));
  choices.apps_of_groups.insert(groups.begin(), groups.end());
  ASSIGN_OR_RETURN(const auto splits, AppsGivenBy(args, "--split"));
  for (const auto& [text, app] : splits) {
    ASSIGN_OR_RETURN(ConfigPattern pattern, ConfigPattern::Parse(text));
    choices.splits.emplace_back(std::move(pattern), app);
  }
  for (const std::string& text : args.All("--share")) {
    ASSIGN_OR_RETURN(choices.shared_apps.emplace_back(), Id::Parse(IdKind::kApp, text));
  }
  ASSIGN_OR_RETURN(choices.as_text, PatternsGivenBy(args, "--as-text"));
  ASSIGN_OR_RETURN(choices.skipped, PatternsGivenBy(args, "--skip"));
  return choices;
}

// Also completes the choice of tenants. Null if only a running Nacos is given.
absl::StatusOr<std::unique_ptr<NacosData>> OpenNacosData(const Arguments& args, const Warn& warn,
                                                         NacosChoices& choices) {
  if (args.Has("EXPORT")) {
    if (args.Has("--from-mysql"))
      return Error(reasons::kInvalidField, "give either an export or --from-mysql");
    if (choices.tenants.size() != 1) {
      return Error(reasons::kInvalidField, "an export does not say which tenant it is of; give ",
                   "its id with one --tenant, which is `public` for the default one");
    }
    return OpenNacosExport(args.Text("EXPORT"), choices.tenants.begin()->first, warn);
  }
  if (!args.Has("--from-mysql")) {
    if (args.Has("--from-server") && args.Has("--tenant") && !args.Has("--verify")) return nullptr;
    return Error(reasons::kInvalidField, "give an export or --from-mysql; or, for the registry ",
                 "alone, --from-server and each --tenant");
  }
  ASSIGN_OR_RETURN(
      std::unique_ptr<NacosData> data,
      OpenNacosDatabase(
          {args.Text("--from-mysql"), args.Text("--time-zone"), !args.Has("--ignore-md5")}, warn));
  const std::map<std::string, std::string> known = data->tenants();
  choices.has_all_tenants = !args.Has("--tenant");
  if (choices.has_all_tenants) {
    for (const auto& [id, title] : known) choices.tenants.try_emplace(id);
  }
  for (const auto& [tenant, cluster] : choices.tenants) {
    if (known.contains(tenant)) continue;
    const auto titled =
        std::ranges::find(known, tenant, [](const auto& one) { return one.second; });
    return Error(reasons::kNotFound, "Nacos's data has no tenant with the id ", Quote(tenant),
                 titled == known.end() ? ", only " + QuoteSome(MapKeys(known))
                                       : "; the one of that name has " + Quote(titled->first));
  }
  return data;
}

// The database has the same rows either way, and nothing is opened on a guess.
absl::StatusOr<bool> HadSignIn(const Arguments& args, std::optional<NacosServer>& nacos) {
  const std::string said = args.Text("--sign-in");
  if (said == "on") return true;
  if (said != "off" && (!said.empty() || !nacos)) {
    return Error(reasons::kInvalidField, "say whether Nacos's clients have to sign in ",
                 "(nacos.core.auth.enabled), which its data does not show: --sign-in on or ",
                 "--sign-in off; or let --from-server ask it");
  }
  if (!nacos) return false;
  ASSIGN_OR_RETURN(const bool demands, nacos->DemandsSignIn());
  if (demands && said == "off")
    return Error(reasons::kInvalidField, "--sign-in is off, but Nacos demands a sign-in");
  return demands;
}

absl::Status MigrateNacos(Invocation& run) {
  const Arguments& args = run.args();
  std::set<std::string> warned;
  const Warn warn = [&](const std::string& warning) {
    if (!warned.insert(warning).second) return;
    run.err().EndProgress();
    run.Warn(warning);
  };
  ASSIGN_OR_RETURN(NacosChoices choices, NacosChoicesOf(args));
  ASSIGN_OR_RETURN(const std::unique_ptr<NacosData> data, OpenNacosData(args, warn, choices));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(Destination destination, Destination::Load(portal, choices.env));
  if (args.Has("--verify")) {
    if (args.Has("--from-server")) warn("--verify does not ask --from-server for anything");
    ASSIGN_OR_RETURN(NacosServer replica,
                     NacosServer::At(args.Text("--verify"), "the config replica"));
    RETURN_IF_ERROR(replica.SignIn());
    return VerifyNacos(*data, choices, destination, replica, run);
  }

  NacosSources sources{.data = data.get(),
                       .is_database = args.Has("--from-mysql"),
                       .operators = {args.Has("--instance-weights"), args.All("--instance-key")}};
  if (args.Has("--from-server")) {
    ASSIGN_OR_RETURN(sources.server, NacosServer::At(args.Text("--from-server"), "Nacos"));
  } else if (args.Has("--instance-weights") || args.Has("--instance-key")) {
    return Error(reasons::kInvalidField, "instances come only with --from-server");
  }
  ASSIGN_OR_RETURN(choices.had_sign_in, HadSignIn(args, sources.server));
  if (choices.had_sign_in && choices.opens_publishing)
    return Error(reasons::kInvalidField, "--open-publishing is only for a Nacos without sign-in");
  v1::ImportDataRequest terms;
  terms.set_overwrite(args.Has("--overwrite"));
  terms.set_force(args.Has("--force"));
  terms.set_validate_only(args.Has("--dry-run"));
  return ImportFromNacos(sources, choices, destination, terms, warn, run);
}

}  // namespace

Command MigrateNacosCommand() {
  return {
      .name = "nacos",
      .summary = "Import from Nacos: an export file or its database, and its registry",
      .details =
          "Checks everything before it imports anything. A later run imports only what has\n"
          "changed in Nacos, and keeps what has changed in Serin. A group becomes an app, a\n"
          "tenant a cluster, and a dataId a namespace.\n\n"
          "A database URL is mysql://USER@HOST:PORT/DATABASE, with the password in\n"
          "MYSQL_PWD. --from-server and --verify sign in with NACOS_USERNAME and\n"
          "NACOS_PASSWORD, if they are set. A PATTERN is [[TENANT/]GROUP/]DATAID, where *\n"
          "stands for any text, and the group is DEFAULT_GROUP unless it is given.\n\n"
          "Where Nacos had no sign-in, the apps that come and the registry are opened to\n"
          "anybody.",
      .examples = {"serin migrate nacos export.zip --env dev --tenant public --sign-in off",
                   "serin migrate nacos --from-mysql mysql://me@db/nacos --env prod "
                   "--from-server http://nacos:8848 --split 'orders*=orders' --dry-run"},
      .parameters =
          {Optional(PathPositional("EXPORT", "A zip file exported from Nacos")),
           Required(Option("--env", "ENV", "The environment to import into")),
           Option("--from-mysql", "URL", "Nacos's database"),
           Option("--from-server", "URL", "A running Nacos, for its registry"),
           Option("--sign-in", "on|off", "Whether Nacos's clients have to sign in"),
           Flag("--open-publishing", "Without sign-in, let anybody publish, as Nacos did"),
           Repeated(Option("--tenant", "ID[=CLUSTER]",
                           "Import only this tenant, into this cluster; an export's own tenant")),
           Repeated(Option("--group", "GROUP=APP", "Put this group in this app")),
           Repeated(Option("--split", "PATTERN=APP", "Put these configs in this app")),
           Flag("--split-by-app-name", "Put DEFAULT_GROUP's other configs in the apps they name"),
           Repeated(
               Option("--share", "APP", "Split into this app though it has things of its own")),
           Repeated(Option("--as-text", "PATTERN", "Keep these .properties byte for byte")),
           Repeated(Option("--skip", "PATTERN", "Leave out these configs")),
           Flag("--instance-weights", "Take instances' weights for operators'"),
           Repeated(Option("--instance-key", "KEY",
                           "Take this key of instances' metadata for operators'; may have a *")),
           Option("--time-zone", "ZONE", "Of the database's times, such as Asia/Shanghai"),
           Flag("--ignore-md5", "Take a text that does not match the md5 stored with it"),
           Flag("--delete-missing", "Remove what an earlier run brought, and this data lacks"),
           Flag("--overwrite", "Replace what has changed in Serin"),
           Flag("--force", "Publish even what halves or doubles a namespace"),
           Option("--verify", "URL", "Import nothing; compare Nacos's data with this serin-config"),
           DryRunFlag(),
           YesFlag()},
      .conflicts = {{"--verify", "--overwrite"}, {"--verify", "--delete-missing"}},
      .run = MigrateNacos};
}

}  // namespace serin::cli
