#pragma once

#include <optional>
#include <set>
#include <string>

#include "absl/time/time.h"

#include "admin-service/gates/cohorts.h"
#include "serin/internal/v1/rollouts.pb.h"

namespace serin::admin {

// What a rollout's step must show to pass its health gate.
struct GateCriteria {
  absl::Duration bake = absl::Minutes(5);
  absl::Duration hold_timeout = absl::Minutes(10);
  int max_rejections = 0;
  // By how many points the share of lost clients on the branch may exceed the share off it.
  double loss_margin = 5;
  bool liveness_only = false;
  // The ids of stored gates.
  std::set<std::string> gates;
};

// How the new pods of a rollout's workloads are doing.
struct PodHealth {
  int ready = 0;
  // Why the pods fail the step, and why they make it inconclusive. Each may be empty.
  std::string breach;
  std::string inconclusive_reason;
  // How long ago the pods were last observed.
  absl::Duration age;
  // The `version` labels of the first workload's new and old pods.
  std::string canary;
  std::string stable;
};

// What one evaluation of a health gate has observed.
struct Evidence {
  // Since the stage began.
  absl::Duration elapsed;
  Cohorts cohorts;
  // How long ago the quietest live config replica reported. Unset if none is live.
  std::optional<absl::Duration> replica_report_age;
  // The planned time from one evaluation to the next.
  absl::Duration period;
  // A rollout without a branch has no cohorts, and is judged only by the stored gates and the pods.
  bool has_branch = true;
  std::optional<PodHealth> pods;
};

// The verdict on `evidence` and on the stored gates' readings in `memory`, whose timers it
// advances. A breach outranks everything, and only time seen healthy counts as baked. Reads no
// clock or store, so any replica reaches the same verdict.
v1::Verdict Judge(const GateCriteria& criteria, const Evidence& evidence,
                  internal::v1::HealthGateMemory& memory);

// Forgets the time baked and the readings. What counts against the step stays, so that repeated
// restarts cannot put off its failure.
void RestartBake(internal::v1::HealthGateMemory& memory);

}  // namespace serin::admin
