#include "admin-service/rollout/pipelines/prior_rules.h"

#include <algorithm>
#include <memory>
#include <string>

#include "admin-service/rollout/pipelines/run_branch.h"

namespace serin::admin {
namespace {

class PriorRulesStage final : public Stage {
 public:
  absl::StatusOr<Progress> Tick(StageContext& /*context*/) const override {
    return Progress::Done("their clients stay on the branch");
  }

  bool can_undo() const override { return true; }
  absl::StatusOr<Progress> Undo(StageContext& context) const override {
    return TakeClientsOff(context);
  }
};

}  // namespace

void AdoptPriorRules(Plan& plan) {
  std::string id = "0";
  const auto has_id = [&id](const PlannedStage& stage) { return stage.links.ref_id == id; };
  while (std::ranges::any_of(plan.stages, has_id)) id += "0";
  plan.stages.insert(plan.stages.begin(), {.links = {.ref_id = id},
                                           .display_name = "Rules from before",
                                           .kind = "priorRules",
                                           .timeout = absl::InfiniteDuration(),
                                           .on_failure = internal::v1::ON_FAILURE_HALT,
                                           .stage = std::make_unique<PriorRulesStage>()});
}

}  // namespace serin::admin
