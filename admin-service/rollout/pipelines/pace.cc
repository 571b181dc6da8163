#include "admin-service/rollout/pipelines/pace.h"

#include <algorithm>
#include <set>

#include "admin-service/config/strategies/strategy_store.h"
#include "admin-service/fleet/picked_clients.h"
#include "admin-service/rollout/pipelines/percentage_steps.h"
#include "admin-service/rollout/pipelines/pipeline_store.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"

namespace serin::admin {
namespace {

// A larger step may be rounded up to every client.
constexpr double kLargestUngatedPercent = 50;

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

// Whether it may give the change to every client. A canary's stages are not held to a strategy.
absl::StatusOr<bool> IsWide(db::Transaction& tx, const Namespace& branch, const Stage& stage) {
  const std::optional<v1::Rule> rule = stage.client_rule();
  if (!rule || stage.branch_use() != Stage::BranchUse::kChangesIt)
    return stage.branch_use() == Stage::BranchUse::kEndsIt;
  if (rule->percent() > kLargestUngatedPercent) return true;
  google::protobuf::RepeatedPtrField<v1::Rule> names;
  *names.Add() = *rule;
  // A step's percentage goes by count, and not by the hash.
  names[0].clear_percent();
  if (rule->client_ids_size() + rule->labels_size() + rule->ips_size() == 0) return false;
  return PicksAllClients(tx, branch, names);
}

absl::Status CheckIsGated(const Plan& plan, const PlannedStage& stage, const v1::Strategy& strategy,
                          const Id& env) {
  if (!strategy.pace().pipeline().empty()) {
    return Error(reasons::kInvalidPipeline, "in ", env.str(), ", only its strategy's pipeline ",
                 strategy.pace().pipeline(), " promotes or picks most clients");
  }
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
                 " has a strategy, so a pipeline that promotes, or picks most clients, needs ",
                 lack);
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
    if (strategy && !steps.percents().empty() && steps.percents(0) > kLargestUngatedPercent) {
      return Error(reasons::kInvalidField, target.env.str(),
                   " has a strategy, so the first step can be ", kLargestUngatedPercent,
                   "% at most");
    }
    if (strategy) FillIn(strategy->pace(), steps);
    ASSIGN_OR_RETURN(chosen.source, PipelineFor(steps));
  }
  if (strategy) chosen.origin.set_strategy(strategy->name());
  return chosen;
}

absl::Status CheckKeepsToStrategy(Read& read, const ResourceName& target, const Plan& plan) {
  if (target.branch.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::optional<v1::Strategy> strategy, StrategyOf(read.tx(), target));
  if (!strategy) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(read.tx(), target));
  for (const PlannedStage& planned : plan.stages) {
    ASSIGN_OR_RETURN(const bool is_wide, IsWide(read.tx(), branch, *planned.stage));
    if (is_wide) RETURN_IF_ERROR(CheckIsGated(plan, planned, *strategy, target.env));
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
