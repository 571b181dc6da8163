// Storing pipelines, and the order and values with which their stages run.

#include "tests/e2e/rollouts/pipeline_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class StoredPipelineTest : public WithPipelines<StackTest> {
 protected:
  absl::StatusOr<v1::Pipeline> Save(const std::string& fields) const {
    return Call<v1::Pipeline, v1::SavePipelineRequest>("name: 'apps/$app/pipelines/plan' " +
                                                       fields);
  }
  std::string Posting(const std::string& word) const {
    return Stages("[{type: webhook, endpoint: HOOK, payload: " + word + "}]");
  }
};

TEST_F(StoredPipelineTest, EachChangeIsAVersionThatCanBeRun) {
  const v1::Pipeline first = Must(Save(Posting("one")));
  EXPECT_EQ(Must(Save(Posting("one"))).version(), 1);
  EXPECT_EQ(Must(Save(Posting("two") + " etag: '" + first.etag() + "'")).version(), 2);
  EXPECT_THAT(Save(Posting("three") + " etag: '" + first.etag() + "'"),
              FailsWith(reasons::kStaleEtag));

  EXPECT_EQ(AwaitEnd(Must(TryStart("pipeline: 'plan'", Dev())).name()).pipeline_version(), 2);
  AwaitEnd(Must(TryStart("pipeline: 'plan' pipeline_version: 1", Dev())).name());

  EXPECT_THAT(HookBodies(), ElementsAre(R"("two")", R"("one")"));
  EXPECT_THAT(TryStart("pipeline: 'plan' pipeline_version: 3", Dev()),
              FailsWith(reasons::kNotFound, "its latest is 2"));
}

TEST_F(StoredPipelineTest, BelongsToOneApp) {
  Must(Save(Posting("ours")));
  const Operator other = NewApp();

  EXPECT_THAT(other.Try<v1::StartRolloutRequest>("target: 'apps/$app/envs/dev' pipeline: 'plan'"),
              FailsWith(reasons::kNotFound, "plan"));
  const auto theirs = other.Call<v1::Pipeline, v1::SavePipelineRequest>(
      "name: 'apps/$app/pipelines/plan' " + Stages("[type: approval]"));
  EXPECT_EQ(Must(theirs).version(), 1);
}

TEST_F(StoredPipelineTest, ARolloutAndItsRetryKeepTheirOwnCopy) {
  Must(Save(Stages("[type: approval, {type: webhook, endpoint: HOOK, payload: refuse}]")));
  const std::string name = Must(TryStart("pipeline: 'plan'", Dev())).name();
  Must(Save(Posting("later")));
  Must(Try<v1::DeletePipelineRequest>("name: 'apps/$app/pipelines/plan'"));

  AwaitQuestion(name, 0);
  Must(Approve(name));
  EXPECT_EQ(Ending(name), "TERMINAL: SUCCEEDED TERMINAL");
  const auto retry = Must(Call<v1::Rollout, v1::RetryRolloutRequest>("name: '" + name + "'"));
  AwaitQuestion(retry.name(), 0);
  Must(Approve(retry.name()));

  EXPECT_EQ(AwaitEnd(retry.name()).pipeline_version(), 1);
  EXPECT_THAT(HookBodies(), ElementsAre(R"("refuse")", R"("refuse")"));
}

TEST_F(StoredPipelineTest, AMistakeIsRefusedAndNothingIsStored) {
  for (const auto& [stages, message] : std::vector<std::pair<std::string, std::string>>{
           {"[type: deploy]", "the known types are canaryWeight, deployCanary, grayRelease, "},
           {"[{type: approval, refId: a, requisiteStageRefIds: [a]}]", "cycle"},
           {"[{type: approval, refId: a, requisiteStageRefIds: [b]}]", R"(waits for "b")"},
           {"[{type: wait, waitTime: soon}]", "waitTime"}}) {
    EXPECT_THAT(Save(Stages(stages)), FailsWith(reasons::kInvalidPipeline, message));
  }
  EXPECT_THAT(Save(Stages("[{type: webhook, endpoint: nowhere}]")),
              FailsWith(reasons::kNotFound, "no endpoint nowhere"));
  EXPECT_THAT(Save(Stages("[{type: healthGate, gates: [unheard]}]")),
              FailsWith(reasons::kNotFound, "unheard"));

  const auto listed =
      Call<v1::ListPipelinesResponse, v1::ListPipelinesRequest>("parent: 'apps/$app'");
  EXPECT_THAT(Must(listed).pipelines(), IsEmpty());
}

TEST_F(StoredPipelineTest, ParametersReachRulesEndpointsAndPayloadsAsText) {
  PrepareBranch({{"pool", "8"}}, {{"pool", "16"}});
  Must(Save(Source(R"(
    parameterConfig:
      - {name: ring}
      - {name: share}
      - {name: tell}
      - {name: note}
      - {name: mood, default: calm, options: [calm, rushed]}
    stages:
      - {type: gray, labels: ['${parameters.ring}']}
      - {type: gray, percent: '${parameters.share}'}
      - type: webhook
        endpoint: ${parameters.tell}
        payload: ['${parameters.note}', '${parameters.mood} in ${env}'])")));
  const std::string given = R"(pipeline: 'plan'
    parameters { key: 'ring' value: 'canary' }
    parameters { key: 'tell' value: '$app' }
    parameters { key: 'note' value: '", ${env}' })";
  const auto share = [](const std::string& value) {
    return " parameters { key: 'share' value: '" + value + "' }";
  };

  EXPECT_THAT(TryStart(given), FailsWith(reasons::kInvalidField, "share needs a value"));
  EXPECT_THAT(TryStart(given + share("lots")), FailsWith(reasons::kInvalidPipeline, "percent"));
  const v1::Rollout ended = AwaitEnd(Must(TryStart(given + share("25"))).name());

  EXPECT_EQ(ended.parameters().at("mood"), "calm");
  EXPECT_THAT(HookBodies(), ElementsAre(R"(["\", ${env}","calm in dev"])"));
  const auto branch = Must(Call<v1::Branch, v1::GetBranchRequest>("name: '" + Name("@gray") + "'"));
  EXPECT_EQ(branch.rules().at(0).percent(), 25);
  EXPECT_THAT(branch.rules().at(0).labels(), ElementsAre("canary"));
}

using StageOrderTest = WithPipelines<StackTest>;

TEST_F(StageOrderTest, WithoutIdsEachWaitsForTheOneBefore) {
  const std::string name = Launch("[type: approval, type: approval]", Dev());

  EXPECT_EQ(Statuses(AwaitQuestion(name, 0)), "RUNNING: RUNNING NOT_STARTED");
  Must(Approve(name));
  EXPECT_EQ(Statuses(AwaitQuestion(name, 1)), "RUNNING: SUCCEEDED RUNNING");
  Must(Approve(name));
  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED");
}

TEST_F(StageOrderTest, AGraphInJsonRunsSideBySideAndJoins) {
  auto request = Request<v1::StartRolloutRequest>("target: '" + Dev() + "'");
  request.mutable_source()->set_format(v1::FORMAT_JSON);
  request.mutable_source()->set_text(absl::StrReplaceAll(R"({"stages": [
    {"refId": "join", "type": "wait", "waitTime": 0, "requisiteStageRefIds": ["a", "b", "ask"]},
    {"refId": "a", "type": "webhook", "endpoint": "HOOK"},
    {"refId": "b", "type": "webhook", "endpoint": "HOOK"},
    {"refId": "ask", "type": "manualJudgment"}]})",
                                                         {{"HOOK", app()}}));
  hook_.Hold();
  const std::string name = Must(Call<v1::Rollout>(request)).name();

  hook_.WaitFor(2);
  EXPECT_EQ(Statuses(AwaitQuestion(name, 3)), "RUNNING: NOT_STARTED RUNNING RUNNING RUNNING");
  hook_.Release();
  AwaitStatuses(name, "RUNNING: NOT_STARTED SUCCEEDED SUCCEEDED RUNNING");
  Must(Approve(name));

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED SUCCEEDED SUCCEEDED");
}

TEST_F(StageOrderTest, AStageRunsAsItsTypeAndOnlyFailingThatAsItsAlias) {
  const v1::Rollout ended = AwaitEnd(Launch(R"(
    - {type: sleep, alias: webhook, waitTime: 0}
    - {type: notifyOps, alias: webhook, endpoint: HOOK, payload: told})",
                                            Dev()));

  EXPECT_EQ(ended.stages(0).kind(), "wait");
  EXPECT_EQ(ended.stages(1).kind(), "webhook");
  EXPECT_EQ(ended.stages(1).display_name(), "notifyOps");
  EXPECT_THAT(HookBodies(), ElementsAre(R"("told")"));
}

}  // namespace
}  // namespace serin::test
