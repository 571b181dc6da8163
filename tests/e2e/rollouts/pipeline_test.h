#pragma once

#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

#include "serin/v1/endpoints.pb.h"
#include "tests/e2e/rollouts/rollout_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {

using Lines = std::vector<std::string>;

// For tests of the engine. Each has a receiver behind an endpoint, which pipelines call HOOK. It
// answers 400 to a body with "refuse" in it, and 200 to any other.
template <typename Base>
class WithPipelines : public WithRollouts<Base> {
 protected:
  void SetUp() override {
    Base::SetUp();
    Must(this->template Try<v1::CreateEndpointRequest>(
        "endpoint_id: '$app' endpoint { scope: 'apps/$app' url: '" + hook_.url("/hook") + "' }"));
  }

  // `fields` are an Endpoint's.
  absl::Status ChangeHook(const std::string& fields) const {
    return this->template Try<v1::UpdateEndpointRequest>("endpoint { name: 'endpoints/$app' " +
                                                         fields + " }");
  }
  Lines HookBodies() const {
    Lines bodies;
    for (const http::Request& request : hook_.requests()) bodies.push_back(request.body);
    return bodies;
  }

  // A StartRolloutRequest's or SavePipelineRequest's source. `stages` is a YAML list.
  std::string Stages(const std::string& stages) const {
    return this->Source("stages: " + absl::StrReplaceAll(stages, {{"HOOK", this->app()}}));
  }
  std::string Launch(const std::string& stages, const std::string& place = "@gray") const {
    return Must(this->TryStart(Stages(stages), place)).name();
  }
  // The target of a pipeline that needs no branch.
  std::string Dev() const { return "apps/" + this->app() + "/envs/dev"; }

  template <typename Message>
  absl::Status Steer(const std::string& name, const std::string& fields = "") const {
    return this->template Try<Message>("name: '" + name + "' " + fields);
  }
  absl::Status Approve(const std::string& name, const std::string& fields = "") const {
    return Steer<v1::JudgeRolloutRequest>(name, "decision: DECISION_APPROVE " + fields);
  }

  v1::Rollout Shown(const std::string& name) const {
    return this->AwaitRollout(name, name + " is shown", [](const v1::Rollout&) { return true; });
  }
  v1::Rollout AwaitQuestion(const std::string& name, int stage) const {
    return this->AwaitRollout(name, "a judgment is awaited", [stage](const v1::Rollout& rollout) {
      return rollout.stages(stage).awaits_judgment();
    });
  }

  // "TERMINAL: SUCCEEDED+undone TERMINAL NOT_STARTED"
  static std::string Statuses(const v1::Rollout& rollout) {
    const auto word = [](v1::Rollout::Status status) {
      return absl::StripPrefix(v1::Rollout::Status_Name(status), "STATUS_");
    };
    std::string text = absl::StrCat(word(rollout.status()), ":");
    for (const v1::Rollout::Stage& stage : rollout.stages()) {
      absl::StrAppend(&text, " ", word(stage.status()));
      if (stage.undo() == v1::Rollout::Stage::UNDO_DONE) text += "+undone";
      if (stage.undo() == v1::Rollout::Stage::UNDO_PENDING) text += "+pending";
      if (stage.undo() == v1::Rollout::Stage::UNDO_RETRYING) text += "+retrying";
    }
    return text;
  }
  v1::Rollout AwaitStatuses(const std::string& name, const std::string& statuses) const {
    return this->AwaitRollout(name, name + " is " + statuses, [&](const v1::Rollout& rollout) {
      return Statuses(rollout) == statuses;
    });
  }
  std::string Ending(const std::string& name) const { return Statuses(this->AwaitEnd(name)); }

  // The `column` of each audit row that the rollout's stages have left, oldest first.
  Lines Audited(const std::string& name, const std::string& column = "method") const {
    const std::string query = absl::StrCat("SELECT ", column, " FROM audit_events WHERE ",
                                           "request->>'rollout' = '", name, "' ORDER BY id");
    Lines values;
    for (const Lines& row : this->Database().Run(query)) values.push_back(row.at(0));
    return values;
  }

  HttpReceiver hook_{[](const http::Request& request) {
    return http::Response{.status = absl::StrContains(request.body, "refuse") ? 400 : 200};
  }};
};

}  // namespace serin::test
