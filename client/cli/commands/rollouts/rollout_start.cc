#include "client/cli/commands/commands.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/plan_options.h"
#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/commands/rollouts/rollout_wait.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/rollout_values.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "serin/v1/rollouts.pb.h"

namespace serin::cli {
namespace {

bool NamesAPipeline(const Arguments& args) { return args.Has("--pipeline") || args.Has("--file"); }

absl::Status CheckPlanOptions(const Arguments& args) {
  if (args.Has("--version") && !args.Has("--pipeline")) {
    return Error(reasons::kInvalidField, "--version goes with --pipeline");
  }
  if (args.Has("--encoding") && !args.Has("--file")) {
    return Error(reasons::kInvalidField, "--encoding goes with --file");
  }
  if (args.Has("--param") && !NamesAPipeline(args)) {
    return Error(reasons::kInvalidField, "--param goes with --pipeline or --file");
  }
  return absl::OkStatus();
}

absl::StatusOr<ResourceName> RolloutTargetOf(const Arguments& args) {
  ASSIGN_OR_RETURN(ResourceName target, TargetOf(args));
  if (!target.branch.empty()) return target;
  ASSIGN_OR_RETURN(ResourceName written, ParsePath(args.Text("TARGET")));
  if (NamesAPipeline(args) && written.kind() == NameKind::kAppEnvironment) return written;
  return Error(reasons::kInvalidName, "this rollout needs a branch, as in ",
               ShortTarget(target.WithBranch(GrayBranch())), "; `serin branch list ",
               ShortTarget(target), "` shows them, and `serin branch create` starts one");
}

absl::StatusOr<v1::StartRolloutRequest> StartRequestOf(const Arguments& args) {
  RETURN_IF_ERROR(CheckPlanOptions(args));
  ASSIGN_OR_RETURN(const ResourceName target, RolloutTargetOf(args));
  const auto parameters = ParseNamedValues(args.All("--param"));
  RETURN_IF_ERROR(Prefixed("--param", parameters.status()));
  v1::StartRolloutRequest request;
  request.set_target(target.str());
  request.mutable_parameters()->insert(parameters->begin(), parameters->end());
  request.set_branch_release(args.Number("--release"));
  request.set_validate_only(args.Has("--dry-run"));
  if (args.Has("--pipeline")) {
    request.set_pipeline(args.Text("--pipeline"));
    request.set_pipeline_version(args.Number("--version"));
  } else if (args.Has("--file")) {
    ASSIGN_OR_RETURN(*request.mutable_source(), ReadPipelineFile(args.Text("--file"), args));
  } else {
    ASSIGN_OR_RETURN(*request.mutable_steps(), StepsOf(args));
  }
  return request;
}

void ReportDryRun(const v1::Rollout& rollout, Invocation& run) {
  run.Advise("Would run this on ", RolledOutText(rollout), ":");
  run.ReportFile(rollout, rollout.source().text());
  for (const std::string& warning : rollout.warnings()) run.Warn(warning);
}

absl::Status StartRollout(Invocation& run) {
  ASSIGN_OR_RETURN(const v1::StartRolloutRequest request, StartRequestOf(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const auto rollout = portal.Call<v1::Rollout>(request);
  if (!rollout.ok()) {
    if (!request.has_source()) return rollout.status();
    return Prefixed("cannot run " + FileTitle(run.args().Text("--file")), rollout.status());
  }
  if (request.validate_only()) {
    ReportDryRun(*rollout, run);
    return absl::OkStatus();
  }
  return ReportStartAndWait(portal, *rollout, run);
}

}  // namespace

Command StartRolloutCommand() {
  std::vector<Parameter> step_options = StepOptions();
  step_options.insert(
      step_options.end(),
      {HoldTimeoutOption(), MessageOption(),
       Flag("--force",
            "Even if the parent has since changed the same keys, or clients are locked out")});
  Command start{
      .name = "start",
      .summary = "Release a branch to more clients step by step, then promote it or roll it back",
      .details =
          "Runs the steps of --steps, or instead the pipeline that --pipeline or --file gives.\n"
          "For a pipeline that needs no branch, TARGET is APP/ENV. --dry-run runs every check and\n"
          "prints the pipeline that would run, in the form that `serin pipeline save` takes.",
      .examples = {"serin rollout start shop/prod@gray --steps 1,10,50 --bake 5m --wait",
                   "serin rollout start shop/prod@gray --gate errors --dry-run > careful.yaml",
                   "serin rollout start shop/prod@gray --pipeline careful --param bake=1h"},
      .parameters = {TargetParameter()},
      .conflicts = {{"--pipeline", "--file"}, {"--dry-run", "--wait"}},
      .run = StartRollout};
  for (const Parameter& option : step_options) {
    start.parameters.push_back(option);
    start.conflicts.emplace_back("--pipeline", option.name);
    start.conflicts.emplace_back("--file", option.name);
  }
  start.parameters.insert(
      start.parameters.end(),
      {Option("--pipeline", "NAME", "A stored pipeline to run instead of steps"),
       NumberOption("--version", "The version of --pipeline; by default the latest"),
       PathOption("--file", "FILE", "A pipeline to run without storing it; - is standard input"),
       EncodingOption(), Repeated(Option("--param", "NAME=VALUE", "A parameter of the pipeline")),
       NumberOption("--release", "Fail unless the branch is at this release"), WaitForRolloutFlag(),
       DryRunFlag()});
  return Guarded(start);
}

}  // namespace serin::cli
