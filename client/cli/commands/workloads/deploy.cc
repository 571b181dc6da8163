#include <algorithm>
#include <array>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/plan_options.h"
#include "client/cli/commands/rollouts/rollout_wait.h"
#include "client/cli/commands/workloads/workload_change.h"
#include "client/cli/commands/workloads/workload_text.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/rollout_values.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"

namespace serin::cli {
namespace {

constexpr std::array kReleaseOptions{"--replicas", "--port", "--gateway",         "--host",
                                     "--path",     "--mesh", "--virtual-service", "--no-gateway",
                                     "--no-mesh",  "--adopt"};
constexpr std::array kCanaryOptions{"--weight", "--header", "--with", "--steps", "--bake"};
constexpr std::array kGatedOptions{"--gate", "--liveness-only", "--ignore", "--message", "--force"};

bool IsGated(const Arguments& args) { return args.Has("--steps") || args.Has("--bake"); }

absl::Status CheckDeployOptions(const Arguments& args) {
  const auto refuse_any = [&args](const auto& options, absl::string_view why) {
    const auto given =
        std::ranges::find_if(options, [&args](const char* one) { return args.Has(one); });
    return given == options.end() ? absl::OkStatus() : Error(reasons::kInvalidField, *given, why);
  };
  RETURN_IF_ERROR(args.Has("--canary")
                      ? refuse_any(kReleaseOptions,
                                   " goes with a normal release: a canary changes only the pods")
                      : refuse_any(kCanaryOptions, " goes with --canary"));
  if (!IsGated(args)) RETURN_IF_ERROR(refuse_any(kGatedOptions, " goes with --steps or --bake"));
  return args.Has("--file") ? absl::OkStatus()
                            : refuse_any(std::array{"--encoding"}, " goes with --file");
}

absl::StatusOr<v1::PodChange> PodChangeOf(const Arguments& args) {
  v1::PodChange pods;
  for (const std::string& image : args.All("--image")) pods.add_images(image);
  if (!args.Has("--file")) return pods;
  const std::string file = args.Text("--file");
  ASSIGN_OR_RETURN(*pods.mutable_manifest(), ReadTextFile(file, args.Text("--encoding")));
  // Likely a template that failed to render, and the API would take it for no change.
  if (pods.manifest().empty())
    return Error(reasons::kInvalidManifest, FileTitle(file), " is empty");
  return pods;
}

absl::Status DeployNormally(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(auto request, WorkloadRequestOf<v1::DeployWorkloadRequest>(args));
  ASSIGN_OR_RETURN(*request.mutable_pods(), PodChangeOf(args));
  if (args.Has("--replicas")) request.set_replicas(static_cast<int>(args.Number("--replicas")));
  if (args.Has("--port")) request.set_port(static_cast<int>(args.Number("--port")));
  v1::GatewayRoute gateway;
  gateway.set_gateway(args.Text("--gateway"));
  gateway.set_host(args.Text("--host"));
  gateway.set_path(args.Text("--path"));
  gateway.set_virtual_service(args.Text("--virtual-service"));
  if (gateway.ByteSizeLong() > 0) *request.mutable_gateway() = gateway;
  request.set_remove_gateway(args.Has("--no-gateway"));
  if (args.Has("--mesh") || args.Has("--no-mesh")) request.set_mesh(args.Has("--mesh"));
  request.set_adopt(args.Has("--adopt"));
  const auto headline = [](const v1::Workload& workload) {
    return absl::StrCat("Releasing ", VersionText(workload.stable()), " in namespace ",
                        workload.namespace_(), ".");
  };
  return ChangeWorkload(request, headline, run);
}

absl::StatusOr<v1::StartCanaryRequest> CanaryRequestOf(const Arguments& args) {
  v1::StartCanaryRequest request;
  ResourceName app_env;
  if (args.Has("--with")) {
    ASSIGN_OR_RETURN(const ResourceName branch, ParseTarget(args.Text("--with")));
    if (branch.branch.empty()) {
      return Error(reasons::kInvalidName, "--with takes a branch, as in ",
                   ShortTarget(branch.WithBranch(GrayBranch())));
    }
    request.set_branch(branch.str());
    app_env = branch.AppEnvironment();
  }
  if (args.Has("APP/ENV")) {
    ASSIGN_OR_RETURN(app_env, AppEnvironmentOf(args));
  }
  ASSIGN_OR_RETURN(*request.mutable_name(), WorkloadIn(app_env, args));
  ASSIGN_OR_RETURN(*request.mutable_pods(), PodChangeOf(args));
  if (args.Has("--weight")) {
    ASSIGN_OR_RETURN(const int weight, ParseWeight(args.Text("--weight")));
    request.set_weight(weight);
  }
  request.set_header(args.Text("--header"));
  request.set_validate_only(args.Has("--dry-run"));
  return request;
}

absl::Status DeployInSteps(v1::StartCanaryRequest canary, Invocation& run) {
  v1::StartRolloutRequest request;
  v1::Steps& steps = *request.mutable_steps();
  ASSIGN_OR_RETURN(steps, StepsOf(run.args()));
  if (!steps.percents().empty())
    canary.set_weight(static_cast<int>(std::clamp(steps.percents(0), 0.0, 100.0)));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  // A dry run resolves which workload is meant, so that every stage can name it.
  ASSIGN_OR_RETURN(const auto first_step, portal.DryRun<v1::WorkloadOutcome>(canary));
  ASSIGN_OR_RETURN(const ResourceName workload, ResourceName::Parse(first_step.workload().name()));
  steps.mutable_canary()->set_workload(workload.workload.str());
  *steps.mutable_canary()->mutable_pods() = canary.pods();
  steps.mutable_canary()->set_header(canary.header());
  request.set_target(canary.branch().empty() ? workload.AppEnvironment().str() : canary.branch());
  request.set_validate_only(canary.validate_only());
  ASSIGN_OR_RETURN(auto rollout, portal.Call<v1::Rollout>(request));
  if (canary.validate_only()) {
    ReportManifests(first_step, run);
    return absl::OkStatus();
  }
  // The rollout's warnings would say that the branch's rules stay, but the canary replaces them.
  *rollout.mutable_warnings() = first_step.warnings();
  return ReportStartAndWait(portal, rollout, run);
}

absl::Status Deploy(Invocation& run) {
  const Arguments& args = run.args();
  RETURN_IF_ERROR(CheckDeployOptions(args));
  if (!args.Has("APP/ENV") && !args.Has("--with")) {
    return Error(reasons::kInvalidField, "APP/ENV is missing; see `serin deploy --help`");
  }
  if (!args.Has("--canary")) return DeployNormally(run);
  ASSIGN_OR_RETURN(const v1::StartCanaryRequest request, CanaryRequestOf(args));
  if (IsGated(args)) return DeployInSteps(request, run);
  const auto headline = [](const v1::Workload& workload) {
    return absl::StrCat("Starting the canary ", VersionText(workload.canary()),
                        workload.branch().empty() ? "" : " with " + DisplayName(workload.branch()),
                        ", for ", workload.weight(), "% of the traffic.");
  };
  return ChangeWorkload(request, headline, run);
}

absl::Status UndoDeploy(Invocation& run) {
  ASSIGN_OR_RETURN(auto request, WorkloadRequestOf<v1::UndoDeployRequest>(run.args()));
  request.set_force(run.args().Has("--force"));
  const auto headline = [](const v1::Workload& workload) {
    return workload.has_canary() ? "Going back to " + VersionText(workload.canary()) +
                                       ", with the configuration that it had."
                                 : "Going back to " + VersionText(workload.stable()) + ".";
  };
  return ChangeWorkload(request, headline, run);
}

std::vector<Parameter> DeployParameters() {
  return {
      Optional(AppEnvParameter()),
      WithShortName("-f", PathOption("--file", "FILE",
                                     "A pod template, Pod or Deployment; - is standard input")),
      EncodingOption(),
      Repeated(Option("--image", "[CONTAINER=]IMAGE", "Run this image")),
      Option("--name", "NAME",
             "The workload; by default the name in the file, the app's only one, or APP"),
      NumberOption("--replicas", "How many pods"),
      NumberOption("--port", "The pods' port, if their template does not give one"),
      Option("--gateway", "[NAMESPACE/]NAME",
             "The Istio Gateway that outside requests come through"),
      Option("--host", "HOST", "The host name to route from the gateway"),
      Option("--path", "PREFIX", "The path prefix to route from the gateway; by default /"),
      Option("--virtual-service", "NAME",
             "The VirtualService to add the route to, if not the one named for the host"),
      Flag("--no-gateway", "Remove the gateway route"),
      Flag("--mesh", "Route calls from inside the mesh too"),
      Flag("--no-mesh", "Remove the mesh route"),
      Flag("--adopt", "Take over an existing Deployment with the workload's name, unchanged"),
      Flag("--canary", "Add the new version beside the stable one"),
      Option("--weight", "PERCENT", "The new version's share of the traffic; by default 10"),
      Option("--header", "NAME=VALUE", "Also send the new version every request with this header"),
      Option("--with", "TARGET@BRANCH",
             "Serve this branch to the new pods, and to no other client"),
      Option("--steps", "PERCENTS",
             "Run a rollout through these shares of the traffic, then ratify"),
      Option("--bake", "DURATION", "How long each step must stay healthy; by default 5m"),
      Repeated(
          Option("--gate", "NAME", "A gate from `serin gate create` that each step must pass too")),
      Flag("--liveness-only",
           "Judge only by whether the pods stay ready, where no client can reject a release"),
      Repeated(
          Option("--ignore", "SIGNAL",
                 "What may get worse: errors, latency, tail-latency, requests, losses or starts")),
      MessageOption(),
      Flag("--force", "Promote the branch even if its parent has since changed the same keys"),
      Option("--timeout", "DURATION",
             "The limit for --wait (15m); in a rollout, for a step that lacks evidence (10m)")};
}

}  // namespace

Command DeployCommand() {
  return Guarded(WithWorkloadOptions(
      {.name = "deploy",
       .summary = "Release an app's pods to Kubernetes, at once or as a canary",
       .details =
           "Settings that are not given stay as they were. The command stores the change and\n"
           "returns, unless given --wait. With --canary, --steps or --bake makes it a rollout;\n"
           "otherwise manage the canary with `serin canary`. An administrator must first have run\n"
           "`serin kube bind`, except for --dry-run.",
       .examples =
           {"serin deploy shop/prod -f pod.yaml --replicas 4 --gateway istio-system/public "
            "--host example.com --path /shop --mesh --wait",
            "serin deploy shop/prod --canary --image shop:2.0 --weight 10 --wait",
            "serin deploy --canary --image shop:2.0 --with shop/prod@gray --steps 10,50 --bake 5m"},
       .parameters = DeployParameters(),
       .conflicts = {{"--no-gateway", "--gateway"},
                     {"--no-gateway", "--host"},
                     {"--no-gateway", "--path"},
                     {"--no-gateway", "--virtual-service"},
                     {"--no-mesh", "--mesh"},
                     {"--weight", "--steps"},
                     {"--weight", "--bake"}},
       .run = Deploy,
       .subcommands = {Guarded(WithWorkloadOptions(
           {.name = "undo",
            .summary = "Go back to the previous stable version, and its configuration",
            .details =
                "If a branch was promoted with the stable version, its keys are rolled back too,\n"
                "and each version's pods see only their own values. Running it again goes one\n"
                "version further back.",
            .examples = {"serin deploy undo shop/prod --wait"},
            .parameters = {Flag("--force",
                                "Restore the keys even if they have been changed again since")},
            .run = UndoDeploy}))}}));
}

}  // namespace serin::cli
