// Pausing, judging, aborting and retrying.

#include "tests/e2e/rollouts/pipeline_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using SteeringTest = WithPipelines<StackTest>;

TEST_F(SteeringTest, NothingMovesWhileItIsPaused) {
  const std::string name = Launch("[type: approval, {type: webhook, endpoint: HOOK}]", Dev());
  AwaitQuestion(name, 0);

  Must(Steer<v1::PauseRolloutRequest>(name));
  Must(Approve(name));
  Sql sql = Database();
  WaitUntil("the engine has looked at it", [&] {
    return sql.Value(
               "SELECT wake_time > now() FROM rollout_leases JOIN rollouts ON id = rollout_id "
               "WHERE scope_key = '" +
               Dev() + "'") == "t";
  });

  EXPECT_EQ(Statuses(Shown(name)), "PAUSED: PAUSED NOT_STARTED");
  EXPECT_THAT(HookBodies(), IsEmpty());
  Must(Steer<v1::ResumeRolloutRequest>(name));
  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED");
}

TEST_F(SteeringTest, AnAnswerThatComesDuringAPauseIsKept) {
  hook_.Hold();
  const std::string name = Launch("[{type: webhook, endpoint: HOOK}]", Dev());
  hook_.WaitFor(1);

  Must(Steer<v1::PauseRolloutRequest>(name));
  hook_.Release();
  Must(Steer<v1::ResumeRolloutRequest>(name));

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED");
  EXPECT_EQ(hook_.requests().size(), 1);
}

TEST_F(SteeringTest, WhatMakesNoSenseIsRefusedWithTheStatus) {
  const auto refused = [](const char* why) { return FailsWith(reasons::kRolloutStatus, why); };
  const std::string name = Launch("[type: approval]", Dev());
  AwaitQuestion(name, 0);

  EXPECT_THAT(Steer<v1::ResumeRolloutRequest>(name), refused("is running"));
  EXPECT_THAT(Steer<v1::RetryRolloutRequest>(name), refused("is running"));
  EXPECT_THAT(Steer<v1::JudgeRolloutRequest>(name), FailsWith(reasons::kInvalidField, "decision"));
  EXPECT_THAT(Approve(name, "stage: 'other'"), FailsWith(reasons::kInvalidField, "\"1\""));
  Must(Steer<v1::PauseRolloutRequest>(name));
  EXPECT_THAT(Steer<v1::PauseRolloutRequest>(name), refused("is paused"));
  Must(Approve(name));
  EXPECT_THAT(Steer<v1::JudgeRolloutRequest>(name, "decision: DECISION_REJECT"),
              refused("no stage awaits"));
  Must(Steer<v1::ResumeRolloutRequest>(name));

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED");
  EXPECT_THAT(Steer<v1::AbortRolloutRequest>(name), refused("has succeeded"));
  EXPECT_THAT(Steer<v1::RetryRolloutRequest>(name), refused("has succeeded"));
}

TEST_F(SteeringTest, ADryRunAndARepeatedRequestChangeNothing) {
  const std::string start = Stages("[type: approval, type: approval]") + " request_id: '$app-go'";
  const std::string name = Must(TryStart(start, Dev())).name();
  EXPECT_EQ(Must(TryStart(start, Dev())).name(), name);
  AwaitQuestion(name, 0);

  Must(Steer<v1::AbortRolloutRequest>(name, "validate_only: true"));
  Must(Approve(name, "request_id: '$app-yes'"));
  AwaitQuestion(name, 1);
  Must(Approve(name, "request_id: '$app-yes'"));

  EXPECT_TRUE(Shown(name).stages(1).awaits_judgment());
  Must(Steer<v1::AbortRolloutRequest>(name));
}

TEST_F(SteeringTest, NotByStarterTakesAnotherUserAndNotAnotherToken) {
  const std::string name = Launch("[{type: approval, notByStarter: true}]", Dev());
  AwaitQuestion(name, 0);
  const std::string approval = "name: '" + name + "' decision: DECISION_APPROVE comment: 'fine'";
  const Operator colleague = As(NewUser(v1::ROLE_RELEASER));

  EXPECT_THAT(Approve(name), FailsWith(reasons::kPermissionDenied, "another releaser"));
  EXPECT_THAT(As(NewToken(v1::ROLE_RELEASER)).Try<v1::JudgeRolloutRequest>(approval),
              FailsWith(reasons::kPermissionDenied, "another releaser"));
  Must(colleague.Try<v1::JudgeRolloutRequest>(approval));

  const v1::Rollout ended = AwaitEnd(name);
  EXPECT_EQ(Statuses(ended), "SUCCEEDED: SUCCEEDED");
  EXPECT_EQ(ended.stages(0).judgment().judge(),
            Must(colleague.Call<v1::Caller>(v1::GetCallerRequest())).user());
  EXPECT_EQ(ended.stages(0).judgment().comment(), "fine");
}

TEST_F(SteeringTest, TheStarterMayRejectAndARetryTakesTheBranchsNewRelease) {
  PrepareBranch({{"pool", "8"}}, {{"pool", "0"}});
  const std::string name = Must(TryStart(Source(R"(
    parameterConfig: [{name: why}]
    stages:
      - {type: gray, percent: 100}
      - {type: approval, notByStarter: true, instructions: '${parameters.why}'})") +
                                         " parameters { key: 'why' value: 'load' }"))
                               .name();
  AwaitQuestion(name, 1);

  Must(Steer<v1::JudgeRolloutRequest>(name, "decision: DECISION_REJECT comment: 'empty'"));
  EXPECT_THAT(AwaitEnd(name).message(), HasSubstr("rejected by admin: empty"));
  EXPECT_EQ(Served("id: 'any'"), (Values{{"pool", "8"}}));

  Release({{"pool", "16"}}, "@gray");
  const auto retry = Must(Call<v1::Rollout, v1::RetryRolloutRequest>("name: '" + name + "'"));
  EXPECT_EQ(retry.retry_of(), name);
  EXPECT_EQ(retry.branch_release(), 2);
  EXPECT_THAT(AwaitQuestion(retry.name(), 1).stages(1).message(), HasSubstr(": load"));
  EXPECT_EQ(Served("id: 'any'"), (Values{{"pool", "16"}}));
  EXPECT_EQ(Statuses(Shown(name)), "TERMINAL: SUCCEEDED+undone TERMINAL");
  Must(Steer<v1::AbortRolloutRequest>(retry.name()));
}

TEST_F(SteeringTest, AnAbortDuringACallUndoesItInCaseItArrived) {
  hook_.Hold();
  const std::string name =
      Launch("[{type: webhook, endpoint: HOOK, payload: 1, undoPayload: -1}]", Dev());
  hook_.WaitFor(1);

  Must(Steer<v1::AbortRolloutRequest>(name));
  hook_.WaitFor(2);
  hook_.Release();

  EXPECT_EQ(Ending(name), "CANCELED: CANCELED+undone");
  EXPECT_THAT(HookBodies(), ElementsAre("1", "-1"));
}

}  // namespace
}  // namespace serin::test
