#pragma once

#include <vector>

#include "admin-service/config/releases/publisher.h"
#include "admin-service/rollout/pipelines/stage_registry.h"

namespace serin::admin {

StageKind CanaryWeightKind();
StageKind DeployCanaryKind();
StageKind GrayReleaseKind();
StageKind HealthGateKind(const Publisher& publisher);
StageKind InstanceWeightKind();
StageKind ManualJudgmentKind();
StageKind PromoteKind(const Publisher& publisher);
StageKind RatifyKind(const Publisher& publisher);
StageKind RetractKind();
StageKind WaitKind();
StageKind WebhookKind();

// `publisher` must outlive them.
inline std::vector<StageKind> AllStageKinds(const Publisher& publisher) {
  return {
      CanaryWeightKind(),   DeployCanaryKind(),   GrayReleaseKind(),      HealthGateKind(publisher),
      InstanceWeightKind(), ManualJudgmentKind(), PromoteKind(publisher), RatifyKind(publisher),
      RetractKind(),        WaitKind(),           WebhookKind()};
}

}  // namespace serin::admin
