#pragma once

#include <optional>
#include <set>
#include <string>

#include "absl/time/time.h"

#include "admin-service/verdict/look.h"
#include "serin/internal/v1/rollouts.pb.h"
#include "serin/v1/gates.pb.h"

// Turns what is known at one moment into a verdict, and keeps a step's clocks.
namespace serin::admin::verdict {

// What a rollout's step must show to pass its health gate.
struct Criteria {
  absl::Duration bake = absl::Minutes(5);
  absl::Duration hold_timeout = absl::Minutes(10);
  Tolerance tolerance;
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

struct Situation {
  // Since the stage began, without pauses.
  absl::Duration elapsed;
  // The planned time from one look to the next.
  absl::Duration period;
  // Unset for a rollout without a branch, which is judged only by the stored gates and the pods.
  std::optional<Finding> clients;
  // How long ago the quietest live config replica reported. Unset if none is live.
  std::optional<absl::Duration> replica_report_age;
  // As in Fleet.
  absl::Duration sample_interval;
  // Why the clients' traffic cannot be read now, though it should be. May be empty.
  std::string traffic_trouble;
  std::optional<PodHealth> pods;
};

// The verdict on a step, given also the stored gates' readings in `memory`, whose timers it
// advances. A breach outranks everything, and only time seen healthy counts as baked.
v1::Verdict Judge(const Criteria& criteria, const Situation& situation,
                  internal::v1::HealthGateMemory& memory);

// The verdict between steps, where nothing bakes, and a lack of evidence does not count.
v1::Verdict JudgeMeanwhile(const Criteria& criteria, const Situation& situation,
                           internal::v1::HealthGateMemory& memory);

// Forgets the time baked and the readings. What counts against the step stays, so that repeated
// restarts cannot put off its failure.
void RestartBake(internal::v1::HealthGateMemory& memory);

}  // namespace serin::admin::verdict
