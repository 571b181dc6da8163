// What a stage's failure does to its rollout, and how that is undone.

#include "common/model/api/time.h"
#include "tests/e2e/rollouts/pipeline_test.h"

namespace serin::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Property;

class StageFailureTest : public WithPipelines<StackTest> {
 protected:
  void SetUp() override {
    WithPipelines::SetUp();
    PrepareBranch({{"pool", "8"}}, {{"pool", "16"}});
  }

  std::string Pool() const { return Served("id: 'any'").at("pool"); }

  // After a release to everyone, `bad` fails with a stage behind it, and `ask` waits beside it.
  std::string LaunchFork(const std::string& on_failure) const {
    return Launch(R"(
      - {refId: gray, type: gray, percent: 100}
      - {refId: ask, type: approval, requisiteStageRefIds: [gray]}
      - {refId: bad, type: webhook, endpoint: HOOK, payload: refuse, requisiteStageRefIds: [gray],
         onFailure: )" +
                  on_failure + R"(}
      - {refId: behind, type: wait, waitTime: 0, requisiteStageRefIds: [bad]})");
  }
};

TEST_F(StageFailureTest, HaltCancelsTheOthersAndRollsBack) {
  const v1::Rollout ended = AwaitEnd(LaunchFork("halt"));

  EXPECT_EQ(Statuses(ended), "TERMINAL: SUCCEEDED+undone CANCELED TERMINAL NOT_STARTED");
  EXPECT_THAT(ended.message(), HasSubstr("HTTP 400"));
  EXPECT_EQ(Pool(), "8");
}

TEST_F(StageFailureTest, HaltBranchStopsOnlyWhatIsBehindIt) {
  const std::string name = LaunchFork("haltBranch");
  AwaitStatuses(name, "RUNNING: SUCCEEDED RUNNING STOPPED NOT_STARTED");
  Must(Approve(name));

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED STOPPED NOT_STARTED");
  EXPECT_THAT(Shown(name).message(), HasSubstr("HTTP 400"));
  EXPECT_EQ(Pool(), "16");
}

TEST_F(StageFailureTest, HaltBranchThenFailRollsBackOnceTheOthersHaveEnded) {
  const std::string name = LaunchFork("haltBranchThenFail");
  AwaitStatuses(name, "RUNNING: SUCCEEDED RUNNING STOPPED NOT_STARTED");
  EXPECT_EQ(Pool(), "16");
  Must(Approve(name));

  EXPECT_EQ(Ending(name), "TERMINAL: SUCCEEDED+undone SUCCEEDED STOPPED NOT_STARTED");
  EXPECT_EQ(Pool(), "8");
}

TEST_F(StageFailureTest, IgnoreGoesOn) {
  const std::string name = LaunchFork("ignore");
  AwaitStatuses(name, "RUNNING: SUCCEEDED RUNNING FAILED_CONTINUE SUCCEEDED");
  Must(Approve(name));

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED FAILED_CONTINUE SUCCEEDED");
  EXPECT_EQ(Pool(), "16");
}

TEST_F(StageFailureTest, ATimeoutIsAFailureLikeAnyOther) {
  hook_.Hold();
  const v1::Rollout ended = AwaitEnd(Launch(R"(
    - {type: gray, percent: 100}
    - {type: approval, stageTimeoutMs: 200, onFailure: ignore}
    - {type: webhook, endpoint: HOOK, timeout: 0.2, onFailure: ignore}
    - {type: wait, waitTime: 1h, timeout: 0.3})"));

  EXPECT_EQ(Statuses(ended), "TERMINAL: SUCCEEDED+undone FAILED_CONTINUE FAILED_CONTINUE TERMINAL");
  EXPECT_THAT(ended.message(), HasSubstr("timed out after 300ms"));
  const v1::Rollout::Stage& last = ended.stages(3);
  // A rollout's clock counts whole milliseconds.
  EXPECT_GE(rpc::FromProto(last.end_time()) - rpc::FromProto(last.start_time()),
            absl::Milliseconds(299));
  EXPECT_EQ(Pool(), "8");
}

TEST_F(StageFailureTest, AnAbortUndoesEachWebhookOnlyAfterTheOneBehindIt) {
  const std::string name = Launch(R"(
    - {type: webhook, endpoint: HOOK, payload: 1, undoPayload: -1}
    - {type: gray, percent: 100}
    - {type: webhook, endpoint: HOOK, payload: 2, undoPayload: -2}
    - {type: approval}
    - {type: webhook, endpoint: HOOK, payload: 3, undoPayload: -3})");
  AwaitQuestion(name, 3);
  hook_.Hold();

  Must(Steer<v1::AbortRolloutRequest>(name, "comment: 'not today'"));

  hook_.WaitFor(3);
  EXPECT_EQ(Statuses(Shown(name)),
            "ROLLING_BACK: SUCCEEDED+pending SUCCEEDED+undone SUCCEEDED+pending CANCELED "
            "NOT_STARTED");
  hook_.Release();
  EXPECT_EQ(AwaitEnd(name).message(), "aborted by admin: not today");
  EXPECT_THAT(HookBodies(), ElementsAre("1", "2", "-2", "-1"));
  EXPECT_EQ(Pool(), "8");
}

TEST_F(StageFailureTest, AFailingUndoIsShownAndRetriedAndHoldsUpNoOther) {
  const std::string name = Launch(R"(
    - {type: gray, percent: 100}
    - {type: webhook, endpoint: HOOK, payload: go, undoPayload: refuse to go back}
    - {type: webhook, endpoint: HOOK, payload: refuse})");

  const v1::Rollout stuck =
      AwaitStatuses(name, "ROLLING_BACK: SUCCEEDED+undone SUCCEEDED+retrying TERMINAL");
  EXPECT_THAT(stuck.stages(1).undo_message(), HasSubstr("HTTP 400"));
  EXPECT_THAT(EventsOf(name),
              Contains(Property(&v1::RolloutEvent::message, HasSubstr("cannot undo"))));
  EXPECT_EQ(Pool(), "8");
  EXPECT_EQ(hook_.WaitFor(4).back().body, R"("refuse to go back")");
  Must(Steer<v1::AbortRolloutRequest>(name));
  EXPECT_THAT(Steer<v1::RetryRolloutRequest>(name),
              FailsWith(reasons::kRolloutStatus, "is rolling back"));
  EXPECT_THAT(TryStart(Stages("[type: approval]")), FailsWith(reasons::kRolloutInProgress, name));

  const HttpReceiver successor;
  Must(ChangeHook("url: '" + successor.url() + "'"));
  EXPECT_EQ(Ending(name), "TERMINAL: SUCCEEDED+undone SUCCEEDED+undone TERMINAL");
  EXPECT_EQ(successor.WaitFor(1).front().body, R"("refuse to go back")");
}

TEST_F(StageFailureTest, AnUndoWaitsForAnEndpointThatHasBeenDeleted) {
  const std::string name =
      Launch("[{type: webhook, endpoint: HOOK, undoPayload: back}, type: approval]");
  AwaitQuestion(name, 1);
  Must(Try<v1::DeleteEndpointRequest>("name: 'endpoints/$app'"));

  Must(Steer<v1::AbortRolloutRequest>(name));

  EXPECT_THAT(
      AwaitStatuses(name, "ROLLING_BACK: SUCCEEDED+retrying CANCELED").stages(0).undo_message(),
      HasSubstr("has no endpoint"));
  Must(Try<v1::CreateEndpointRequest>("endpoint_id: '$app' endpoint { scope: 'apps/$app' url: '" +
                                      hook_.url() + "' }"));
  EXPECT_EQ(Ending(name), "CANCELED: SUCCEEDED+undone CANCELED");
  EXPECT_EQ(HookBodies().back(), R"("back")");
}

TEST_F(StageFailureTest, UndoingAPromotionKeepsWhatWasPublishedSince) {
  Release({{"size", "2"}}, "@gray");
  const std::string name = Launch("[type: promote, type: approval]");
  AwaitQuestion(name, 1);
  Release({{"size", "3"}, {"other", "x"}});

  Must(Steer<v1::AbortRolloutRequest>(name));

  EXPECT_THAT(AwaitEnd(name).stages(0).undo_message(), HasSubstr("\"size\" has been published"));
  const Values expected{{"other", "x"}, {"pool", "8"}, {"size", "3"}};
  EXPECT_EQ(Served(), expected);
  EXPECT_EQ(DraftValues(), expected);
  EXPECT_THAT(Steer<v1::RetryRolloutRequest>(name), FailsWith(reasons::kBranchEnded));
}

}  // namespace
}  // namespace serin::test
