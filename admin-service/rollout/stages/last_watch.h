#pragma once

#include "admin-service/config/releases/publisher.h"
#include "admin-service/rollout/pipelines/stage.h"
#include "admin-service/verdict/judge.h"

namespace serin::admin {

// A gate's Watch for one more bake after the promotion. Stored gates are not asked, since a bound
// cannot tell the change from an incident. Once the rollout has succeeded there are no stages left
// to undo, so on harm this takes the promotion back itself, if it is still the current release.
absl::StatusOr<Progress> WatchPromotion(StageContext& context, const Publisher& publisher,
                                        verdict::Criteria criteria, absl::Duration interval,
                                        internal::v1::HealthGateMemory& memory);

}  // namespace serin::admin
