#include <utility>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "serin/v1/restores.pb.h"

namespace serin::cli {
namespace {

using v1::RestoreDifference;

constexpr const char* kNoRestore = "Nothing waits for a decision after a restore.";

template <typename Request>
absl::StatusOr<Request> RestoreRequestOf(const Arguments& args) {
  Request request;
  if (!args.Has("SCOPE")) return request;
  ASSIGN_OR_RETURN(const Scope scope, ParseScope(args.Text("SCOPE")));
  if (!scope.cluster.empty() || !scope.ns.empty()) {
    return Error(reasons::kInvalidName,
                 "a restore is settled for a whole app; give APP or APP/ENV");
  }
  request.set_app(ResourceName{.app = scope.app}.str());
  request.set_environment(ResourceName{.env = scope.env}.str());
  return request;
}

std::string DifferenceTitle(const RestoreDifference& difference) {
  std::string name = DisplayName(difference.name());
  const std::string env = DisplayName(difference.environment());
  switch (difference.kind()) {
    case RestoreDifference::KIND_ACCESS_KEYS:
      return "access to " + name;
    case RestoreDifference::KIND_ENVIRONMENT:
      return "environment " + env;
    case RestoreDifference::KIND_PUBLIC_NAMESPACE:
      return absl::StrCat("public namespace ", name, " in ", env);
    case RestoreDifference::KIND_NACOS:
      return "Nacos's bindings and users in " + env;
    case RestoreDifference::KIND_PAUSED:
      return "paused: " + name;
    default:
      return name;
  }
}

std::vector<Line> DifferenceLines(const std::vector<RestoreDifference>& differences) {
  std::vector<Line> lines;
  for (const RestoreDifference& difference : differences) {
    if (difference.kind() == RestoreDifference::KIND_PAUSED && !difference.details().empty()) {
      lines.push_back({difference.details(0), Colour::kCyan});
      continue;
    }
    lines.push_back({DifferenceTitle(difference), Colour::kCyan});
    for (const std::string& detail : difference.details()) lines.push_back({"  " + detail});
    if (difference.changes().ByteSizeLong() == 0) continue;
    for (const Line& line :
         WithKeyChanges("going back to the database's means", difference.changes())) {
      lines.push_back({"  " + line.text, line.colour});
    }
  }
  return lines;
}

absl::StatusOr<std::vector<RestoreDifference>> FetchDifferences(const Portal& portal,
                                                                const Arguments& args) {
  ASSIGN_OR_RETURN(const auto request, RestoreRequestOf<v1::ListRestoreDifferencesRequest>(args));
  return portal.List(request, &v1::ListRestoreDifferencesResponse::differences);
}

absl::Status ShowRestore(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto differences, FetchDifferences(portal, run.args()));
  if (run.json()) {
    run.ReportJson(ToJsonArray(differences));
  } else if (differences.empty()) {
    run.Note(kNoRestore);
  } else {
    run.out().Print(DifferenceLines(differences));
    run.Note(
        "Config replicas serve a later state than the database has. `serin restore keep` stores "
        "it, and `serin restore accept` sends clients back.");
  }
  return absl::OkStatus();
}

absl::Status SettleRestore(bool keep, Invocation& run) {
  ASSIGN_OR_RETURN(auto request, RestoreRequestOf<v1::ResolveRestoreRequest>(run.args()));
  request.set_resolution(keep ? v1::ResolveRestoreRequest::RESOLUTION_KEEP
                              : v1::ResolveRestoreRequest::RESOLUTION_ACCEPT);
  request.set_validate_only(run.args().Has("--dry-run"));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (!request.validate_only() && run.ShouldConfirm()) {
    ASSIGN_OR_RETURN(const auto differences, FetchDifferences(portal, run.args()));
    run.err().Print(DifferenceLines(differences));
    if (!differences.empty()) {
      RETURN_IF_ERROR(Invocation::Confirm(keep ? "Store what the replicas serve?"
                                               : "Send clients back to what the database has?"));
    }
  }
  ASSIGN_OR_RETURN(const auto response, portal.Call<v1::ResolveRestoreResponse>(request));
  const int count = response.resolved_size();
  const auto [done, planned] =
      keep ? std::pair("Kept what the replicas serve", "Would keep what the replicas serve")
           : std::pair("Went back to what the database has",
                       "Would go back to what the database has");
  run.Report(response, count == 0
                           ? kNoRestore
                           : absl::StrCat(request.validate_only() ? planned : done, ", for ", count,
                                          count == 1 ? " difference." : " differences."));
  for (const std::string& warning : response.warnings()) run.Warn(warning);
  return absl::OkStatus();
}

}  // namespace

Command RestoreCommand() {
  const Parameter scope =
      Optional(Positional("SCOPE", "APP, APP/ENV or '*/ENV'; by default everything"));
  return {
      .name = "restore",
      .summary = "Decide what clients get after the database is restored to an earlier state",
      .details =
          "After a restore or a failover, config replicas may have later releases than the\n"
          "database. They keep serving those until you choose `keep` or `accept`.",
      .subcommands = {
          {.name = "status",
           .summary = "Show what the replicas serve that the database has lost",
           .examples = {"serin restore status"},
           .parameters = {scope},
           .run = ShowRestore},
          {.name = "keep",
           .summary = "Keep what the replicas serve, by storing it as new releases",
           .examples = {"serin restore keep", "serin restore keep shop/prod"},
           .parameters = {scope, DryRunFlag(), YesFlag()},
           .run = [](Invocation& run) { return SettleRestore(/*keep=*/true, run); }},
          {.name = "accept",
           .summary = "Accept the database's state, and send clients back to it",
           .details = "Access keys go back too, so a key that was revoked after the backup works\n"
                      "again.",
           .examples = {"serin restore accept shop"},
           .parameters = {scope, DryRunFlag(), YesFlag()},
           .run = [](Invocation& run) { return SettleRestore(/*keep=*/false, run); }},
      }};
}

}  // namespace serin::cli
