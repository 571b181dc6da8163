#pragma once

#include <vector>

#include "admin-service/pipelines/stage_registry.h"
#include "admin-service/releases/publisher.h"

namespace serin::admin {

StageKind GrayReleaseKind();
StageKind HealthGateKind();
StageKind InstanceWeightKind();
StageKind ManualJudgmentKind();
StageKind PromoteKind(const Publisher& publisher);
StageKind WaitKind();
StageKind WebhookKind();

// `publisher` must outlive them.
inline std::vector<StageKind> AllStageKinds(const Publisher& publisher) {
  return {GrayReleaseKind(),      HealthGateKind(), InstanceWeightKind(), ManualJudgmentKind(),
          PromoteKind(publisher), WaitKind(),       WebhookKind()};
}

}  // namespace serin::admin
