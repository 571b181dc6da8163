#include "client/cli/commands/workloads/workload_text.h"

#include "absl/strings/str_join.h"

#include "client/cli/commands/describe.h"
#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/input/target.h"
#include "client/cli/output/table.h"

namespace serin::cli {
namespace {

std::string WorkloadRoutesText(const v1::Workload& workload) {
  std::vector<std::string> routes;
  if (const v1::GatewayRoute& route = workload.gateway(); workload.has_gateway()) {
    routes.push_back(absl::StrCat(route.host(), route.path(), " at ", route.gateway(),
                                  ", in VirtualService ", route.virtual_service()));
  }
  if (workload.mesh()) routes.emplace_back("the mesh");
  return routes.empty() ? "none" : absl::StrJoin(routes, "; ");
}

Row VersionRow(const char* role, const v1::Workload::Version& version, bool is_routed) {
  return {role,
          version.deployment(),
          absl::StrCat(version.ready_replicas(), "/", version.replicas()),
          is_routed ? absl::StrCat(version.weight(), "%") : "-",
          absl::StrJoin(version.images(), ","),
          OrDash(version.label())};
}

std::vector<Row> WorkloadSummary(const v1::Workload& workload) {
  std::vector<Row> rows{
      {"Workload:", absl::StrCat(LastId(workload.name()), ", in namespace ", workload.namespace_(),
                                 " of cluster ", workload.cluster())},
      {"State:", WorkloadStateText(workload)}};
  if (!workload.message().empty()) {
    const bool is_well = workload.trouble() == v1::Workload::TROUBLE_UNSPECIFIED;
    rows.push_back({is_well ? "Now:" : "Trouble:", workload.message()});
  }
  rows.push_back({"Routes:", WorkloadRoutesText(workload)});
  if (!workload.header().empty())
    rows.push_back({"Header:", workload.header() + " goes to the canary"});
  if (!workload.branch().empty()) rows.push_back({"Branch:", DisplayName(workload.branch())});
  if (!workload.rollout().empty()) {
    rows.push_back({"Rollout:", absl::StrCat(LastId(workload.rollout()), "; see ",
                                             RolloutCommandText("show", workload.rollout()))});
  }
  rows.push_back(
      {"Last seen:", workload.has_observe_time() ? TimeText(workload.observe_time()) : "never"});
  return rows;
}

}  // namespace

std::string WorkloadTitle(const std::string& name) {
  const ResourceName parsed = ParsedOrEmpty(name);
  return absl::StrCat("workload ", parsed.workload.str(), " of ", parsed.target());
}

std::string WorkloadCommandText(absl::string_view command, const std::string& name) {
  const ResourceName parsed = ParsedOrEmpty(name);
  return absl::StrCat("`serin ", command, " ", parsed.target(), " --name ", parsed.workload.str(),
                      "`");
}

std::string WorkloadStateText(const v1::Workload& workload) {
  if (workload.state() == v1::Workload::STATE_CANARY) {
    return absl::StrCat(workload.settled() ? "canary at " : "canary, on its way to ",
                        workload.weight(), "%");
  }
  if (workload.undoing() && workload.state() == v1::Workload::STATE_RATIFYING) return "undoing";
  return EnumWord(workload.state());
}

std::string VersionText(const v1::Workload::Version& version) {
  return absl::StrCat(version.deployment(), " (", absl::StrJoin(version.images(), ", "), ")");
}

std::string SettledText(const v1::Workload& workload) {
  if (workload.has_canary()) {
    return absl::StrCat("The canary ", VersionText(workload.canary()), " has ", workload.weight(),
                        "% of the traffic",
                        workload.header().empty() ? "" : ", and requests with " + workload.header(),
                        ".");
  }
  return absl::StrCat(VersionText(workload.stable()), " is the stable version, with ",
                      workload.stable().ready_replicas(), " of ", workload.stable().replicas(),
                      " pods ready.");
}

std::vector<Line> WorkloadLines(const v1::Workload& workload) {
  std::vector<Line> lines = Tabulate(WorkloadSummary(workload));
  lines.emplace_back();
  const bool is_routed = workload.has_gateway() || workload.mesh();
  std::vector<Row> versions{{"VERSION", "DEPLOYMENT", "READY", "TRAFFIC", "IMAGES", "LABEL"},
                            VersionRow("stable", workload.stable(), is_routed)};
  if (workload.has_canary()) versions.push_back(VersionRow("canary", workload.canary(), is_routed));
  for (const Line& line : Tabulate(versions)) lines.push_back(line);
  if (!workload.drift().empty() || !workload.warnings().empty()) lines.emplace_back();
  for (const std::string& drift : workload.drift())
    lines.push_back({"Drift: " + drift, Colour::kRed});
  for (const std::string& note : workload.warnings())
    lines.push_back({"Note: " + note, Colour::kYellow});
  return lines;
}

}  // namespace serin::cli
