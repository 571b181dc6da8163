#include "admin-service/rollout/pipelines/pace.h"

#include <algorithm>
#include <set>

#include "admin-service/config/branches/narrowing.h"
#include "admin-service/config/strategies/strategy_store.h"
#include "admin-service/rollout/pipelines/percentage_steps.h"
#include "admin-service/rollout/pipelines/pipeline_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"

namespace serin::admin {
namespace {

bool SetsAPace(v1::Steps steps) {
  steps.clear_message();
  steps.clear_force();
  return steps.ByteSizeLong() > 0;
}

// Steps can add to a strategy's gates, but not drop them.
void FillIn(const v1::Pace& pace, v1::Steps& steps) {
  if (steps.percents().empty()) *steps.mutable_percents() = pace.percents();
  if (!steps.has_bake() && pace.has_bake()) *steps.mutable_bake() = pace.bake();
  if (!steps.has_hold_timeout() && pace.has_hold_timeout())
    *steps.mutable_hold_timeout() = pace.hold_timeout();
  for (const std::string& gate : pace.gates()) {
    if (std::ranges::count(steps.gates(), gate) == 0) steps.add_gates(gate);
  }
  steps.set_liveness_only(steps.liveness_only() || pace.liveness_only());
  steps.mutable_ignore()->MergeFrom(pace.ignore());
}

absl::Status CheckIsGated(const Plan& plan, const PlannedStage& stage, const v1::Strategy& strategy,
                          const Id& env) {
  const std::set<std::string> earlier =
      StagesBefore(ToVector(plan.stages, &PlannedStage::links), stage.links.ref_id);
  bool has_gate = false;
  std::set<std::string> gates;
  for (const PlannedStage& planned : plan.stages) {
    if (planned.on_failure != internal::v1::ON_FAILURE_HALT ||
        !earlier.contains(planned.links.ref_id))
      continue;
    has_gate = has_gate || planned.stage->is_gate();
    gates.merge(planned.stage->gates());
  }
  const auto refuse = [&env](absl::string_view lack) {
    return Error(reasons::kInvalidPipeline, env.str(),
                 " has a strategy, so a pipeline that promotes, or picks everyone, needs ", lack);
  };
  if (!has_gate) return refuse("a healthGate before that, which can stop it");
  for (const std::string& gate : strategy.pace().gates()) {
    if (!gates.contains(Id(gate).key())) return refuse("to ask its gate " + gate);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ChosenPipeline> ChooseStored(Read& read, const Id& app, const std::string& id,
                                            int64_t version) {
  ResourceName name{.app = app};
  ASSIGN_OR_RETURN(name.pipeline, Id::Parse(IdKind::kPipeline, id));
  ASSIGN_OR_RETURN(const v1::Pipeline pipeline, FindUsablePipeline(read.tx(), name, version));
  ChosenPipeline chosen{pipeline.source()};
  chosen.origin.set_pipeline(pipeline.name());
  chosen.origin.set_pipeline_version(pipeline.version());
  return chosen;
}

absl::StatusOr<ChosenPipeline> ChooseForSteps(Read& read, const ResourceName& target,
                                              v1::Steps steps) {
  ASSIGN_OR_RETURN(std::optional<v1::Strategy> strategy, StrategyOf(read.tx(), target));
  const bool has_pipeline = strategy && !strategy->pace().pipeline().empty();
  if (steps.has_canary()) strategy.reset();
  ChosenPipeline chosen;
  if (strategy && has_pipeline) {
    if (SetsAPace(steps)) {
      return Error(reasons::kInvalidField, "the strategy of ", target.env.str(), " runs pipeline ",
                   strategy->pace().pipeline(),
                   ", which takes no steps, bake or gates; leave them out");
    }
    ASSIGN_OR_RETURN(chosen, ChooseStored(read, /*app=*/Id(), strategy->pace().pipeline(), 0));
  } else {
    if (strategy && !steps.percents().empty() && steps.percents(0) >= 100) {
      return Error(reasons::kInvalidField, target.env.str(),
                   " has a strategy, so the first step cannot be everyone");
    }
    if (strategy) FillIn(strategy->pace(), steps);
    ASSIGN_OR_RETURN(chosen.source, PipelineFor(steps));
  }
  if (strategy) chosen.origin.set_strategy(strategy->name());
  return chosen;
}

absl::Status CheckKeepsToStrategy(Read& read, const ResourceName& target, const Plan& plan) {
  const auto reaches_all = [&target](const PlannedStage& planned) {
    google::protobuf::RepeatedPtrField<v1::Rule> rules;
    *rules.Add() = planned.stage->client_rule().value_or(v1::Rule());
    return planned.stage->branch_use() == Stage::BranchUse::kEndsIt ||
           PicksEveryone(rules, target.app);
  };
  if (target.branch.empty() || std::ranges::none_of(plan.stages, reaches_all))
    return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::optional<v1::Strategy> strategy, StrategyOf(read.tx(), target));
  if (!strategy) return absl::OkStatus();
  if (!strategy->pace().pipeline().empty()) {
    return Error(reasons::kInvalidPipeline, "in ", target.env.str(),
                 ", only its strategy's pipeline ", strategy->pace().pipeline(),
                 " promotes or picks everyone");
  }
  for (const PlannedStage& planned : plan.stages) {
    if (reaches_all(planned)) RETURN_IF_ERROR(CheckIsGated(plan, planned, *strategy, target.env));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Steps> StepsIn(const v1::Pace& pace) {
  v1::Steps steps;
  FillIn(pace, steps);
  if (pace.pipeline().empty() || !SetsAPace(steps)) return steps;
  return Error(reasons::kInvalidField, "give either a pipeline, or steps and their gates");
}

}  // namespace serin::admin
