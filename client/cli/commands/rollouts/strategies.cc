#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/plan_options.h"
#include "client/cli/framework/invocation.h"
#include "common/base/macros.h"
#include "serin/v1/strategies.pb.h"

namespace serin::cli {
namespace {

absl::StatusOr<ResourceName> StrategyNameOf(const Arguments& args) {
  ResourceName name;
  ASSIGN_OR_RETURN(name.strategy, Id::Parse(IdKind::kStrategy, args.Text("NAME")));
  return name;
}

absl::StatusOr<v1::Strategy> StrategyFields(const Arguments& args) {
  v1::Strategy strategy;
  ASSIGN_OR_RETURN(*strategy.mutable_pace(), PaceOf(args));
  strategy.mutable_pace()->set_pipeline(args.Text("--pipeline"));
  strategy.set_description(args.Text("--description"));
  return strategy;
}

absl::Status CreateStrategy(Invocation& run) {
  v1::CreateStrategyRequest request;
  request.set_strategy_id(run.args().Text("NAME"));
  ASSIGN_OR_RETURN(*request.mutable_strategy(), StrategyFields(run.args()));
  ASSIGN_OR_RETURN(const auto strategy, run.Call<v1::Strategy>(request));
  const std::string id = LastId(strategy.name());
  run.Report(strategy, absl::StrCat("Created strategy ", id, ": ", PaceText(strategy.pace()), "."));
  run.Advise("Use it with `serin env update ENV --strategy ", id, "`.");
  return absl::OkStatus();
}

// Each option that is given replaces that part of the pace. A pipeline and steps replace each
// other.
absl::Status UpdateStrategy(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName name, StrategyNameOf(args));
  ASSIGN_OR_RETURN(const v1::Strategy given, StrategyFields(args));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  v1::UpdateStrategyRequest request;
  v1::Strategy& strategy = *request.mutable_strategy();
  ASSIGN_OR_RETURN(strategy, portal.Get<v1::GetStrategyRequest, v1::Strategy>(name.str()));
  v1::Pace& pace = *strategy.mutable_pace();
  if (args.Has("--reset") || args.Has("--pipeline")) pace.Clear();
  if (given.pace().ByteSizeLong() > 0) pace.clear_pipeline();
  if (args.Has("--steps")) pace.clear_percents();
  if (args.Has("--bake")) pace.clear_bake();
  if (args.Has("--timeout")) pace.clear_hold_timeout();
  if (args.Has("--gate")) pace.clear_gates();
  if (args.Has("--ignore")) pace.clear_ignore();
  pace.MergeFrom(given.pace());
  if (args.Has("--description")) strategy.set_description(given.description());
  request.mutable_update_mask()->add_paths("*");
  ASSIGN_OR_RETURN(const auto updated, portal.Call<v1::Strategy>(request));
  run.Report(updated, absl::StrCat("Updated strategy ", name.strategy.str(), ": ",
                                   PaceText(updated.pace()), "."));
  return absl::OkStatus();
}

absl::Status ListStrategies(Invocation& run) {
  return run.ListAndReport(
      v1::ListStrategiesRequest(), &v1::ListStrategiesResponse::strategies,
      {"STRATEGY", "RUNS", "DESCRIPTION"}, [](const v1::Strategy& strategy) -> Row {
        return {LastId(strategy.name()), PaceText(strategy.pace()), strategy.description()};
      });
}

absl::Status ShowStrategy(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, StrategyNameOf(run.args()));
  ASSIGN_OR_RETURN(const auto strategy, run.Get<v1::GetStrategyRequest, v1::Strategy>(name.str()));
  run.Report(strategy, Tabulate({{"Strategy:", LastId(strategy.name())},
                                 {"Runs:", PaceText(strategy.pace())},
                                 {"Description:", strategy.description()},
                                 {"Created:", TimeText(strategy.create_time())}}));
  return absl::OkStatus();
}

absl::Status DeleteStrategy(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, StrategyNameOf(run.args()));
  return Delete<v1::DeleteStrategyRequest>(run, name.str(), "strategy " + name.strategy.str(), "");
}

Command WithPaceOptions(Command command) {
  std::vector<Parameter> steps = StepOptions();
  steps.push_back(HoldTimeoutOption());
  for (const Parameter& option : steps) {
    command.parameters.push_back(option);
    command.conflicts.emplace_back("--pipeline", option.name);
  }
  command.parameters.push_back(
      Option("--pipeline", "NAME", "A shared pipeline to run instead of steps"));
  command.parameters.push_back(DescriptionOption());
  return command;
}

}  // namespace

Command StrategyCommand() {
  const Parameter name = Positional("NAME", "The strategy's name");
  return {
      .name = "strategy",
      .summary = "Manage strategies: how every app's changes go out in an environment",
      .details =
          "After `serin env update ENV --strategy NAME`, a publish or a promotion there starts a\n"
          "rollout. A strategy's gates and pipeline are shared ones: create them for the app '*'.",
      .subcommands = {
          WithPaceOptions({.name = "create",
                           .summary = "Add a strategy",
                           .examples = {"serin strategy create careful --steps 1,10,50 --bake 5m"},
                           .parameters = {name},
                           .run = CreateStrategy}),
          {.name = "list",
           .summary = "List the strategies",
           .examples = {"serin strategy list"},
           .run = ListStrategies},
          {.name = "show",
           .summary = "Show a strategy",
           .examples = {"serin strategy show careful"},
           .parameters = {name},
           .run = ShowStrategy},
          WithPaceOptions(
              {.name = "update",
               .summary = "Change a strategy, for the rollouts that start from now on",
               .examples = {"serin strategy update careful --bake 10m"},
               .parameters = {name, Flag("--reset",
                                         "Drop the steps, gates and flags that are not given")},
               .run = UpdateStrategy}),
          {.name = "delete",
           .summary = "Delete a strategy that no environment has",
           .examples = {"serin strategy delete careful"},
           .parameters = {name, YesFlag()},
           .run = DeleteStrategy},
      }};
}

}  // namespace serin::cli
