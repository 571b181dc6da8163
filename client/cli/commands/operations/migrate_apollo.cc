#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

#include "client/cli/commands/describe.h"
#include "client/cli/commands/operations/migrate.h"
#include "client/cli/commands/parameters.h"
#include "client/migrate/apollo/verify.h"
#include "client/migrate/import.h"
#include "common/apollo/environments.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/net/client/http_call.h"

namespace serin::cli {
namespace {

// Splits ENV=REST. If `text` does not start with ENV=, the environment is empty.
std::pair<Id, std::string> SplitAtEnvironment(const std::string& text) {
  const size_t equals = text.find('=');
  const absl::StatusOr<Id> environment = Id::Parse(IdKind::kEnvironment, text.substr(0, equals));
  if (equals == std::string::npos || !environment.ok()) return {Id(), text};
  return {*environment, text.substr(equals + 1)};
}

absl::StatusOr<std::unique_ptr<Source>> OpenSource(const Arguments& args) {
  if (args.Has("EXPORT") == args.Has("--from-mysql") ||
      args.Has("--from-mysql") != args.Has("--config-db")) {
    return Error(reasons::kInvalidField,
                 "give either an export, or --from-mysql with a --config-db for each environment");
  }
  if (args.Has("EXPORT")) return OpenExport(args.Text("EXPORT"), args.Text("--encoding"));
  std::vector<std::pair<Id, std::string>> databases;
  for (const std::string& text : args.All("--config-db")) {
    const auto [environment, where] = SplitAtEnvironment(text);
    if (environment.empty() ||
        std::ranges::count(databases, environment, &std::pair<Id, std::string>::first) > 0) {
      return Error(reasons::kInvalidField,
                   "write one --config-db for each environment, like PRO=ApolloConfigDB");
    }
    databases.emplace_back(environment, where);
  }
  return OpenDatabases(args.Text("--from-mysql"), databases);
}

absl::StatusOr<Id> EnvironmentIn(const Source& source, const Id& name) {
  const std::vector<Id> known = source.environments();
  if (std::optional<Id> found = apollo::FindEnvironment(name, known)) return *std::move(found);
  return Error(reasons::kNotFound, "Apollo's data has no environment ", name.str(), ", only ",
               QuoteSome(ToVector(known, &Id::str)));
}

absl::StatusOr<std::map<std::string, Id>> MapEnvironments(
    const Source& source, const Arguments& args, const std::vector<v1::Environment>& listed) {
  const std::vector<Id> ours =
      ToVector(listed, [](const v1::Environment& one) { return Id(LastId(one.name())); });
  std::vector<std::string> wanted = args.All("--env");
  if (wanted.empty()) wanted = ToVector(source.environments(), &Id::str);
  std::map<std::string, Id> mapped;
  std::set<std::string> taken;
  for (const std::string& text : wanted) {
    const auto [from, to] = SplitAtEnvironment(text);
    ASSIGN_OR_RETURN(const Id name, Id::Parse(IdKind::kEnvironment, to));
    ASSIGN_OR_RETURN(const Id theirs, EnvironmentIn(source, from.empty() ? name : from));
    const std::optional<Id> target = apollo::FindEnvironment(name, ours);
    if (!target) {
      return Error(reasons::kNotFound, "there is no environment here for ", theirs.str(),
                   "; run `serin env create ", name.key(),
                   "`, or choose those to bring with --env, like --env ", theirs.str(), "=dev");
    }
    if (!taken.insert(target->key()).second || !mapped.emplace(theirs.key(), *target).second) {
      return Error(reasons::kInvalidField, "each environment can go to one other, but ",
                   theirs.str(), " or ", target->str(), " is used twice");
    }
  }
  return mapped;
}

absl::StatusOr<std::set<std::string>> SkippedOf(const Source& source, const Arguments& args) {
  const std::vector<Id> apps = source.apps_ever();
  const auto app_named = [&apps](const std::string& text) -> absl::StatusOr<Id> {
    ASSIGN_OR_RETURN(Id app, Id::Parse(IdKind::kApp, text));
    if (std::ranges::count(apps, app) > 0) return app;
    return Error(reasons::kNotFound, "Apollo's data has no app ", app.str());
  };
  std::set<std::string> skipped;
  if (args.Has("--app")) {
    for (const Id& app : apps) skipped.insert(ResourceName{.app = app}.key());
  }
  for (const std::string& text : args.All("--app")) {
    ASSIGN_OR_RETURN(const Id app, app_named(text));
    skipped.erase(ResourceName{.app = app}.key());
  }
  for (const std::string& text : args.All("--skip")) {
    const std::pair<std::string, std::string> ids = absl::StrSplit(text, absl::MaxSplits('/', 1));
    ResourceName name;
    ASSIGN_OR_RETURN(name.app, app_named(ids.first));
    if (!ids.second.empty()) {
      ASSIGN_OR_RETURN(name.ns, Id::Parse(IdKind::kNamespace, ids.second));
    }
    skipped.insert(name.key());
  }
  return skipped;
}

absl::Status VerifyMigration(Source& source, Selection selection, Invocation& run) {
  std::map<std::string, std::string> urls;
  for (const std::string& text : run.args().All("--verify")) {
    const auto [named, url] = SplitAtEnvironment(text);
    RETURN_IF_ERROR(Prefixed("--verify", outbound::OriginOf(url).status()));
    auto environment = selection.environments.size() == 1 ? selection.environments.begin()
                                                          : selection.environments.end();
    if (!named.empty()) {
      ASSIGN_OR_RETURN(const Id theirs, EnvironmentIn(source, named));
      environment = selection.environments.find(theirs.key());
    }
    if (environment == selection.environments.end()) {
      return Error(reasons::kInvalidField,
                   "say which of the chosen environments the URL is for, like --verify "
                   "PRO=http://apollo:8080");
    }
    urls[environment->second.key()] = url;
  }
  std::erase_if(selection.environments,
                [&urls](const auto& one) { return !urls.contains(one.second.key()); });
  selection.with_history = false;
  return Verify(source, selection, urls, run);
}

absl::Status MigrateApollo(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const std::unique_ptr<Source> source, OpenSource(args));
  ASSIGN_OR_RETURN(
      const auto environments,
      portal.List(v1::ListEnvironmentsRequest(), &v1::ListEnvironmentsResponse::environments));
  Selection selection;
  ASSIGN_OR_RETURN(selection.environments, MapEnvironments(*source, args, environments));
  for (const v1::Environment& environment : environments) {
    if (environment.require_access_key())
      selection.closed.insert(Id(LastId(environment.name())).key());
  }
  ASSIGN_OR_RETURN(selection.skipped, SkippedOf(*source, args));
  if (args.Has("--verify")) return VerifyMigration(*source, std::move(selection), run);

  for (const auto& [theirs, ours] : selection.environments)
    run.Note(absl::AsciiStrToUpper(theirs), " goes to ", ours.str(), ".");
  if (args.Has("EXPORT")) {
    run.Note("An export holds drafts only, which may not be what Apollo's clients get. ",
             args.Has("--publish") ? "--from-mysql brings the releases."
                                   : "Nothing is published without --publish.");
  }
  v1::ImportDataRequest terms;
  terms.set_publish(args.Has("--publish"));
  terms.set_overwrite(args.Has("--overwrite"));
  terms.set_force(args.Has("--force"));
  terms.set_validate_only(args.Has("--dry-run"));
  Migration migration{
      .read_first = [&](ImportBatcher& batcher) { return source->ReadCommon(selection, batcher); },
      .apps = source->apps(),
      .read_app = [&](const Id& app,
                      ImportBatcher& batcher) { return source->ReadApp(app, selection, batcher); },
      .why_open = "enforce no access key in Apollo"};
  std::erase_if(migration.apps, [&](const Id& app) { return selection.Skips(app); });
  return Migrate(migration, terms, run);
}

}  // namespace

Command MigrateApolloCommand() {
  return {
      .name = "apollo",
      .summary = "Import from Apollo: an export file, or everything in its databases",
      .details =
          "Checks everything before it imports anything. A later run imports only what has\n"
          "changed in Apollo, and keeps what has changed in Serin. By default each\n"
          "environment goes to the one of the same name, and PRO to prod.\n\n"
          "A database URL is mysql://USER@HOST:PORT/DATABASE, with the password in\n"
          "MYSQL_PWD. A server on another host must have TLS and a trusted certificate,\n"
          "unless the URL's sslMode says otherwise. With --from-mysql, an app that enforces\n"
          "no access key in Apollo is opened to clients without one in Serin.",
      .examples = {"serin migrate apollo export.zip --dry-run",
                   "serin migrate apollo export.zip --env DEV --env UAT=staging --publish",
                   "serin migrate apollo --from-mysql mysql://me@db/ApolloPortalDB "
                   "--config-db PRO=ApolloConfigDB"},
      .parameters =
          {Optional(PathPositional("EXPORT", "A zip file exported from Apollo")),
           Option("--from-mysql", "URL", "The database of Apollo's portal"),
           Repeated(Option("--config-db", "ENV=DB",
                           "An environment's database: its URL, or its name on the same server")),
           Repeated(Option("--env", "ENV[=HERE]",
                           "Import only this environment, into Serin's environment HERE")),
           Repeated(Option("--app", "APP",
                           "Import only this app; users and tokens are imported in any case")),
           Repeated(Option("--skip", "APP[/NS]", "Leave out this app, or this namespace of it")),
           Flag("--publish", "Publish the export's drafts"),
           Flag("--overwrite", "Replace drafts, releases and rules that have changed in Serin"),
           Flag("--force", "Publish even what empties, halves or doubles a namespace"),
           Repeated(Option("--verify", "[ENV=]URL",
                           "Import nothing; compare Serin with this Apollo config service")),
           EncodingOption(), DryRunFlag(), YesFlag()},
      .conflicts = {{"--publish", "--from-mysql"},
                    {"--verify", "--publish"},
                    {"--verify", "--overwrite"}},
      .run = MigrateApollo};
}

}  // namespace serin::cli
