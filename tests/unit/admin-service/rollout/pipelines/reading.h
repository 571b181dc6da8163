#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "admin-service/rollout/pipelines/plan.h"
#include "admin-service/rollout/stages/kinds.h"
#include "tests/support/status_matchers.h"

namespace serin::test {

// A stage that only keeps what it was given.
struct EchoStage final : admin::Stage {
  absl::StatusOr<admin::Progress> Tick(admin::StageContext& /*context*/) const override {
    return admin::Progress::Done("");
  }
  bool can_undo() const override { return undoable; }

  std::string message;
  std::string payload;
  bool undoable = false;
};

inline admin::StageKind EchoKind(std::string type, std::vector<std::string> aliases = {}) {
  return {std::move(type), std::move(aliases), [](admin::FieldReader& fields) {
            auto stage = std::make_unique<EchoStage>();
            stage->message = fields.Text("message");
            stage->payload = fields.Json("payload").value_or("");
            stage->undoable = fields.Flag("undoable");
            return stage;
          }};
}

inline const EchoStage& EchoIn(const admin::Plan& plan, size_t stage = 0) {
  return dynamic_cast<const EchoStage&>(*plan.stages.at(stage).stage);
}

// Serin's own kinds, and `echo`.
inline const admin::StageRegistry& KindsWithEcho() {
  static const admin::Publisher kPublisher({}, {}, {}, {});
  static const admin::StageRegistry kRegistry = [] {
    std::vector<admin::StageKind> kinds = admin::AllStageKinds(kPublisher);
    kinds.push_back(EchoKind("echo"));
    return Must(admin::StageRegistry::Of(std::move(kinds)));
  }();
  return kRegistry;
}

inline v1::PipelineText PipelineIn(const std::string& text, v1::Format format = v1::FORMAT_YAML) {
  v1::PipelineText source;
  source.set_format(format);
  source.set_text(text);
  return source;
}

inline absl::StatusOr<admin::Plan> PlanOnSaving(const std::string& text,
                                                v1::Format format = v1::FORMAT_YAML) {
  return admin::ReadPlan(PipelineIn(text, format), KindsWithEcho(), std::nullopt);
}

inline absl::StatusOr<admin::Plan> PlanOnStarting(const std::string& yaml,
                                                  admin::ParameterValues parameters = {}) {
  const admin::PipelineRun run{.name = Must(ResourceName::Parse("apps/shop/envs/prod/rollouts/7")),
                               .target = Must(ResourceName::Parse("apps/shop/envs/prod"))};
  return admin::ReadPlan(PipelineIn(yaml), KindsWithEcho(),
                         admin::RunInputs{run, std::move(parameters)});
}

}  // namespace serin::test
