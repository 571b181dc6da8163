#include "client/cli/commands/commands.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/workloads/workload_change.h"
#include "client/cli/commands/workloads/workload_text.h"
#include "client/cli/input/rollout_values.h"
#include "client/cli/input/target.h"

namespace serin::cli {
namespace {

absl::Status SetCanaryWeight(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(auto request, WorkloadRequestOf<v1::SetCanaryWeightRequest>(args));
  ASSIGN_OR_RETURN(const int weight, ParseWeight(args.Text("PERCENT")));
  request.set_weight(weight);
  if (args.Has("--header") || args.Has("--no-header")) request.set_header(args.Text("--header"));
  const auto headline = [](const v1::Workload& workload) {
    return absl::StrCat("Giving ", VersionText(workload.canary()), " ", workload.weight(),
                        "% of the traffic.");
  };
  return ChangeWorkload(request, headline, run);
}

absl::Status RatifyCanary(Invocation& run) {
  ASSIGN_OR_RETURN(auto request, WorkloadRequestOf<v1::RatifyCanaryRequest>(run.args()));
  request.set_message(run.args().Text("--message"));
  request.set_force(run.args().Has("--force"));
  const auto headline = [](const v1::Workload& workload) {
    return absl::StrCat("Ratifying ", VersionText(workload.canary()),
                        workload.branch().empty() ? "" : " with " + DisplayName(workload.branch()),
                        ".");
  };
  return ChangeWorkload(request, headline, run);
}

absl::Status RetractCanary(Invocation& run) {
  ASSIGN_OR_RETURN(const auto request, WorkloadRequestOf<v1::RetractCanaryRequest>(run.args()));
  const auto headline = [](const v1::Workload& workload) {
    return absl::StrCat("Retracting ", VersionText(workload.canary()), ", back to ",
                        VersionText(workload.stable()), ".");
  };
  return ChangeWorkload(request, headline, run);
}

absl::Status ShowCanaryStatus(Invocation& run) {
  v1::GetWorkloadRequest request;
  ASSIGN_OR_RETURN(*request.mutable_name(), WorkloadOf(run.args()));
  request.set_live(true);
  ASSIGN_OR_RETURN(const auto workload, run.Call<v1::Workload>(request));
  run.Report(workload, WorkloadLines(workload));
  return absl::OkStatus();
}

}  // namespace

Command CanaryCommand() {
  return {
      .name = "canary",
      .summary = "Manage a canary that `serin deploy --canary` has started",
      .subcommands = {
          {.name = "status",
           .summary = "Show a workload's versions, traffic and drift, with or without a canary",
           .examples = {"serin canary status shop/prod"},
           .parameters = {AppEnvParameter(), WorkloadNameOption()},
           .run = ShowCanaryStatus},
          Guarded(WithWorkloadOptions(
              {.name = "weight",
               .summary = "Change the new version's share of the traffic",
               .details = "The new version is scaled up for that share before the traffic moves.",
               .examples = {"serin canary weight shop/prod 50 --wait",
                            "serin canary weight shop/prod 0 --header x-canary=yes"},
               .parameters = {Positional("PERCENT", "From 0 to 100"),
                              Option("--header", "NAME=VALUE",
                                     "Also send the new version every request with this header"),
                              Flag("--no-header", "Stop routing by header")},
               .conflicts = {{"--header", "--no-header"}},
               .run = SetCanaryWeight})),
          Guarded(WithWorkloadOptions(
              {.name = "ratify",
               .summary = "Make the canary the stable version, and remove the old one",
               .details =
                   "If the canary has a branch, that is promoted once the old pods have gone.",
               .examples = {"serin canary ratify shop/prod --wait"},
               .parameters =
                   {MessageOption(),
                    Flag("--force",
                         "Promote the branch even if its parent has since changed the same keys")},
               .run = RatifyCanary})),
          WithWorkloadOptions(
              {.name = "retract",
               .summary = "Remove the canary, and send all traffic back to the stable version",
               .details = "If the canary has a branch, that loses its rule once the new pods have\n"
                          "gone.",
               .examples = {"serin canary retract shop/prod --wait"},
               .run = RetractCanary}),
      }};
}

}  // namespace serin::cli
