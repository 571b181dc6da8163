#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/workloads/workload_change.h"
#include "client/cli/commands/workloads/workload_text.h"
#include "client/cli/input/target.h"

namespace serin::cli {
namespace {

Row WorkloadRow(const v1::Workload& workload) {
  std::string note = workload.message();
  if (note.empty() && !workload.drift().empty()) note = "drift: " + workload.drift(0);
  return {DisplayName(workload.name()),
          LastId(workload.name()),
          WorkloadStateText(workload),
          VersionText(workload.stable()),
          workload.has_canary() ? VersionText(workload.canary()) : "-",
          note};
}

absl::Status ListWorkloads(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName parent, ParsePath(run.args().Text("APP[/ENV]")));
  v1::ListWorkloadsRequest request;
  request.set_parent(parent.str());
  return run.ListAndReport(request, &v1::ListWorkloadsResponse::workloads,
                           {"APP/ENV", "WORKLOAD", "STATE", "STABLE", "CANARY", "NOTE"},
                           WorkloadRow);
}

absl::Status DeleteWorkload(Invocation& run) {
  v1::DeleteWorkloadRequest request;
  ASSIGN_OR_RETURN(*request.mutable_name(), WorkloadOf(run.args()));
  request.set_keep_objects(run.args().Has("--keep-objects"));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (run.ShouldConfirm()) {
    ASSIGN_OR_RETURN(const auto preview, portal.DryRun<v1::WorkloadOutcome>(request));
    request.set_name(preview.workload().name());
    const std::string title = WorkloadTitle(request.name());
    RETURN_IF_ERROR(Invocation::Confirm(request.keep_objects()
                                            ? "Forget " + title + "?"
                                            : "Delete " + title + ", and stop its pods?"));
  }
  if (request.keep_objects()) {
    ASSIGN_OR_RETURN(const auto outcome, portal.Call<v1::WorkloadOutcome>(request));
    run.Report(outcome, "Forgot " + WorkloadTitle(outcome.workload().name()) +
                            ". Its objects stay in the cluster.");
    return absl::OkStatus();
  }
  const auto headline = [](const v1::Workload& workload) {
    return "Deleting " + WorkloadTitle(workload.name()) + ".";
  };
  return ChangeWorkload(request, headline, run);
}

}  // namespace

Command WorkloadCommand() {
  return {
      .name = "workload",
      .summary = "List and delete the workloads that `serin deploy` has created",
      .details = "`serin canary status` shows one in full.",
      .subcommands = {
          {.name = "list",
           .summary = "List an app's workloads, as they were last seen",
           .examples = {"serin workload list shop"},
           .parameters = {Positional("APP[/ENV]", "An app, or one of its environments")},
           .run = ListWorkloads},
          Guarded({.name = "delete",
                   .summary = "Delete a workload, with its routes, pods and Service",
                   .examples = {"serin workload delete shop/prod --name web --wait"},
                   .parameters = {AppEnvParameter(), WorkloadNameOption(),
                                  Flag("--keep-objects",
                                       "Stop managing it, but leave its objects in the cluster"),
                                  Flag("--wait", "Show its progress until it has gone"),
                                  Option("--timeout", "DURATION",
                                         "How long --wait waits; by default 15m"),
                                  YesFlag()},
                   .run = DeleteWorkload}),
      }};
}

}  // namespace serin::cli
