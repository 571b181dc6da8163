#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/rollout/pipelines/graph.h"
#include "admin-service/rollout/pipelines/parameters.h"
#include "admin-service/rollout/pipelines/stage_registry.h"
#include "serin/internal/v1/rollouts.pb.h"

namespace serin::admin {

// One stage of a Plan, with the settings that every kind has.
struct PlannedStage {
  // How a message names it: `stage 2 (healthGate)`.
  std::string Describe() const;

  StageLinks links;
  std::string display_name;
  std::string kind;
  absl::Duration timeout;
  internal::v1::OnFailure on_failure;
  std::unique_ptr<Stage> stage;
};

// A pipeline, read and checked.
struct Plan {
  std::string description;
  ParameterValues parameters;
  std::vector<PlannedStage> stages;
  // What watches a rollout that has no gate.
  std::unique_ptr<Stage> default_gate;
};

// What is known only once a pipeline is started.
struct RunInputs {
  PipelineRun run;
  ParameterValues parameters;
};

// Without `inputs`, as on saving, a field that depends on them is not checked. Reads no store.
absl::StatusOr<Plan> ReadPlan(const v1::PipelineText& source, const StageRegistry& registry,
                              const std::optional<RunInputs>& inputs);

// Asks each stage whether what it refers to is there for `user`, an app or a target.
absl::Status CheckReferences(Read& read, const Plan& plan, const ResourceName& user);

// For a plan that is the only way for a change to reach everybody.
absl::Status CheckPromotes(const Plan& plan);

// For a branch that has rules when its rollout starts. Adds a first stage that waits for nothing
// and whose undo clears the rules, so that a rollback clears them whichever other stages have
// begun.
void AdoptPriorRules(Plan& plan);

}  // namespace serin::admin
