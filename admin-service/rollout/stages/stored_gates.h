#pragma once

#include "absl/status/status.h"

#include "admin-service/gates/members.h"
#include "admin-service/rollout/pipelines/stage.h"
#include "admin-service/verdict/judge.h"

namespace serin::admin {

// Asks each of the stored gates when it is due, and puts its answer in `memory` when that has come.
absl::Status ProbeStoredGates(StageContext& context, const verdict::Criteria& criteria,
                              const verdict::Situation& situation, const Addresses& addresses,
                              internal::v1::HealthGateMemory& memory);

}  // namespace serin::admin
