#include "google/protobuf/empty.pb.h"

#include "admin-service/config/strategies/strategy_store.h"
#include "admin-service/core/conventions.h"
#include "admin-service/rollout/pipelines/handlers.h"
#include "admin-service/rollout/pipelines/pace.h"
#include "admin-service/rollout/pipelines/percentage_steps.h"
#include "admin-service/rollout/pipelines/plan.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// As it would be for an app that has no gates or pipelines of its own, and gives no parameters.
absl::Status CheckStrategy(Read& read, const v1::Strategy& strategy,
                           const StageRegistry& registry) {
  RETURN_IF_ERROR(CheckTextFields(strategy));
  ASSIGN_OR_RETURN(const v1::Steps steps, StepsIn(strategy.pace()));
  ChosenPipeline chosen;
  if (strategy.pace().pipeline().empty()) {
    ASSIGN_OR_RETURN(chosen.source, PipelineFor(steps));
  } else {
    ASSIGN_OR_RETURN(chosen, ChooseStored(read, Id(), strategy.pace().pipeline(), 0));
  }
  const ResourceName example{.app = Id("app"), .env = Id("env"), .rollout = 1};
  ASSIGN_OR_RETURN(const Plan plan, ReadPlan(chosen.source, registry,
                                             RunInputs{{example, example.AppEnvironment()}}));
  RETURN_IF_ERROR(CheckPromotes(plan));
  return CheckReferences(read, plan, ResourceName());
}

absl::StatusOr<v1::Strategy> CreateStrategy(Write& write, const v1::CreateStrategyRequest& request,
                                            const StageRegistry& registry) {
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kStrategy, request.strategy_id()));
  RETURN_IF_ERROR(CheckStrategy(write, request.strategy(), registry));
  return InsertStrategy(write, {.strategy = id}, request.strategy());
}

absl::StatusOr<v1::Strategy> GetStrategy(Read& read, const v1::GetStrategyRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kStrategy}));
  return FindStrategy(read.tx(), name);
}

absl::StatusOr<v1::Strategy> UpdateStrategy(Write& write, const v1::UpdateStrategyRequest& request,
                                            const StageRegistry& registry) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(request.strategy().name(), {NameKind::kStrategy}));
  ASSIGN_OR_RETURN(v1::Strategy strategy, FindStrategy(write.tx(), name));
  RETURN_IF_ERROR(CheckEtag(request.strategy().etag(), strategy.etag(), Describe(name)));
  RETURN_IF_ERROR(
      ApplyUpdate(request.update_mask(), request.strategy(), {"pace", "description"}, strategy));
  RETURN_IF_ERROR(CheckStrategy(write, strategy, registry));
  return SaveStrategy(write, name, strategy);
}

absl::StatusOr<google::protobuf::Empty> DeleteStrategy(Write& write,
                                                       const v1::DeleteStrategyRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kStrategy}));
  RETURN_IF_ERROR(RemoveStrategy(write, name));
  return google::protobuf::Empty();
}

}  // namespace

void AddStrategyHandlers(Router& router, const StageRegistry& registry) {
  router.AddAll(GetStrategy, ListStrategies, DeleteStrategy);
  router.Add(CreateStrategy, registry);
  router.Add(UpdateStrategy, registry);
}

}  // namespace serin::admin
