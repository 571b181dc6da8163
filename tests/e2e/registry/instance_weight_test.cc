// The pipeline stage that shifts traffic between a service's instances.

#include "absl/strings/ascii.h"

#include "serin/v1/gates.pb.h"
#include "tests/e2e/registry/registry_test.h"
#include "tests/e2e/rollouts/pipeline_test.h"

namespace serin::test {
namespace {

// 10.0.0.1 and 10.0.0.2 run the old version, and 10.0.0.3 the new one.
class InstanceWeightTest : public RegistryTestOn<WithPipelines<StackTest>> {
 protected:
  void SetUp() override {
    RegistryTestOn::SetUp();
    AddInstance(1, "1");
    AddInstance(2, "1");
    AddInstance(3, "2");
  }

  void AddInstance(int host, const std::string& version) const {
    Register(Announce(host, "metadata { key: 'version' value: '" + version + "' }") +
             "persistent: true");
  }
  std::string Shift(int percent, const std::string& label = "version=2") const {
    return absl::StrCat("{type: instanceWeight, service: ", app(), ", label: ", label,
                        ", percent: ", percent, "}");
  }

  const ::testing::Matcher<const client::v1::InstanceList&> even_ =
      Lists("10.0.0.1", "10.0.0.2", "10.0.0.3");
  const ::testing::Matcher<const client::v1::InstanceList&> a_tenth_ =
      Lists("10.0.0.1 weight 1.35", "10.0.0.2 weight 1.35", "10.0.0.3 weight 0.3");
};

TEST_F(InstanceWeightTest, ShiftsAShareThatHoldsAsInstancesCome) {
  const std::string name =
      Launch("[" + Shift(10) + ", {type: approval}, " + Shift(100) + "]", Dev());
  AwaitQuestion(name, 1);
  EXPECT_THAT(Listed(), a_tenth_);

  AddInstance(4, "2");
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 1.8", "10.0.0.2 weight 1.8", "10.0.0.3 weight 0.2",
                              "10.0.0.4 weight 0.2"));

  Must(Approve(name));
  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED SUCCEEDED");
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 0", "10.0.0.2 weight 0", "10.0.0.3 weight 2",
                              "10.0.0.4 weight 2"));
  EXPECT_EQ(Audited(name).size(), 2);
}

TEST_F(InstanceWeightTest, UndoesTheServiceThatItChangedThoughItsSpellingHasAppearedSince) {
  const std::string upper = absl::AsciiStrToUpper(app());
  const std::string name = Launch("[{type: instanceWeight, service: " + upper +
                                      ", label: version=2, percent: 10}, {type: approval}]",
                                  Dev());
  AwaitQuestion(name, 1);
  EXPECT_THAT(Listed(), a_tenth_);
  Register("service { name: '" + upper + "' } " + Announce(4));

  Must(Steer<v1::AbortRolloutRequest>(name));
  Ending(name);
  EXPECT_THAT(Listed(), even_);
}

TEST_F(InstanceWeightTest, AFailedGateUndoesEveryShift) {
  Must(Try<v1::CreateGateRequest>(
      "parent: 'apps/$app' gate_id: 'smoke' gate { kind: KIND_WEBHOOK endpoint: '$app' }"));
  const std::string gate = ", {type: healthGate, gates: [smoke], bake: 1s}";
  const std::string name =
      Launch("[" + Shift(10) + gate + ", {type: approval}, " + Shift(50) + gate + "]", Dev());
  AwaitQuestion(name, 2);

  hook_.AnswerWith(500);
  Must(Approve(name));

  EXPECT_EQ(Ending(name),
            "TERMINAL: SUCCEEDED+undone SUCCEEDED SUCCEEDED SUCCEEDED+undone TERMINAL");
  EXPECT_THAT(Listed(), even_);
  EXPECT_THAT(Serin({"rollout", "show", app() + "/dev", "1"}).out,
              ::testing::AllOf(::testing::HasSubstr("gate smoke: failed"),
                               ::testing::Not(::testing::HasSubstr("on the branch"))));
}

TEST_F(InstanceWeightTest, ItHoldsTheSplitAndAnAbortPutsTheEarlierOneBack) {
  Must(UpdateService("split { key: 'version' value: '2' percent: 10 }"));
  const std::string name = Launch("[" + Shift(50) + ", {type: approval}]", Dev());
  AwaitQuestion(name, 1);

  EXPECT_THAT(UpdateService("", "update_mask { paths: 'split' }"),
              FailsWith(reasons::kRolloutInProgress, name));
  EXPECT_THAT(NewApp().Try<v1::StartRolloutRequest>("target: 'apps/$app/envs/dev' " +
                                                    Stages("[" + Shift(1) + "]")),
              FailsWith(reasons::kRolloutInProgress, name));
  Must(UpdateService("protect_threshold: 0.1"));
  Must(Steer<v1::AbortRolloutRequest>(name));

  EXPECT_EQ(Ending(name), "CANCELED: SUCCEEDED+undone CANCELED");
  EXPECT_THAT(Listed(), a_tenth_);
  EXPECT_EQ(Must(GetService()).protect_threshold(), 0.1);
}

TEST_F(InstanceWeightTest, ItWaitsForAnInstanceThatCanTakeTheTraffic) {
  const std::string name = Launch("[" + Shift(25, "version=3") + "]", Dev());
  AwaitRollout(name, "it waits", [](const v1::Rollout& rollout) {
    return absl::StrContains(rollout.stages(0).message(), "waiting for a healthy instance");
  });
  EXPECT_THAT(Listed(), even_);

  AddInstance(4, "3");

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED");
}

TEST_F(InstanceWeightTest, AWrongStageDoesNotStart) {
  const auto start = [&](const std::string& stage) {
    return TryStart(Stages("[" + stage + "]"), Dev());
  };
  EXPECT_THAT(start(Shift(101)), FailsWith(reasons::kInvalidPipeline, "percent"));
  EXPECT_THAT(start(Shift(1, "canary")), FailsWith(reasons::kInvalidPipeline, "version=v2"));
  EXPECT_THAT(start("{type: instanceWeight, service: nowhere, label: a=b, percent: 1}"),
              FailsWith(reasons::kNotFound, "service not found: nowhere"));
  EXPECT_THAT(start("{type: healthGate, bake: 1s}"), FailsWith(reasons::kGateNeeded));

  const Operator neighbour = NewApp();
  EXPECT_THAT(neighbour.As(neighbour.NewUser(v1::ROLE_OWNER))
                  .Try<v1::StartRolloutRequest>("target: 'apps/$app/envs/dev' " +
                                                Stages("[" + Shift(1) + "]")),
              FailsWith(reasons::kPermissionDenied));
}

}  // namespace
}  // namespace serin::test
