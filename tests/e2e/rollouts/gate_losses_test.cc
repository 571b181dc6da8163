// Clients that vanish or keep restarting.

#include <optional>

#include "tests/e2e/rollouts/gate_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

// Two processes that die of pool=0 and speak the parameter's protocol. Steps pick the first.
class FragileAppTest : public HealthGateTest, public ::testing::WithParamInterface<std::string> {
 protected:
  std::string StartStepWith(const std::string& pool, const std::string& bake) {
    PreparePool(pool);
    AwaitReplicas();
    canary_.emplace(CommandAt("10.0.0.1"));
    bystander_.emplace(CommandAt("10.0.0.2"));
    canary_->WaitForOutput("pool is 8");
    bystander_->WaitForOutput("pool is 8");
    AwaitWatching(2);
    return StartOneStep("ips: [10.0.0.1]", "livenessOnly: true, bake: " + bake);
  }

  void RestartCanary() { canary_.emplace(CommandAt("10.0.0.1")); }

  void ExpectOnlyTheCanaryIn(const v1::Verdict& verdict, v1::Verdict::Suspect::Trouble trouble) {
    ASSERT_EQ(verdict.suspects_size(), 1) << verdict.DebugString();
    EXPECT_EQ(verdict.suspects(0).trouble(), trouble);
    EXPECT_EQ(verdict.suspects(0).client().ip(), "10.0.0.1");
    EXPECT_TRUE(bystander_->IsRunning());
  }

  static constexpr const char* kLoss =
      "1 of 1 client on the branch vanished or kept restarting, against 0 of 1 off it";

  std::optional<Program> canary_;

 private:
  Arguments CommandAt(const std::string& ip) const {
    return {BuiltProgram("serin-fragile-app"), GetParam(),
            GetParam() == "sdk" ? replica().address() : replica().http_address(), app(), ip};
  }

  std::optional<Program> bystander_;
};

TEST_P(FragileAppTest, OneThatExitsOnTheChangeRollsItBack) {
  // The bake is shorter than it takes to miss a client of Apollo's, which must not let it pass.
  const std::string name = StartStepWith("0", GetParam() == "sdk" ? "1h" : "1s");

  EXPECT_EQ(canary_->Wait().exit_code, 3);
  const v1::Verdict verdict = AwaitRollback(name, kLoss);

  EXPECT_EQ(verdict.on_branch().vanished(), 1);
  ExpectOnlyTheCanaryIn(verdict, v1::Verdict::Suspect::TROUBLE_VANISHED);
}

TEST_P(FragileAppTest, OneThatKeepsRestartingRollsItBackAndRecovers) {
  const std::string name = StartStepWith("0", "1h");

  AwaitRollout(name, "the canary runs again with the parent's value", [&](const v1::Rollout& run) {
    if (!canary_->IsRunning()) RestartCanary();
    return run.has_end_time() && canary_->out().starts_with("pool is 8");
  });

  const v1::Verdict verdict = AwaitRollback(name, kLoss);
  EXPECT_EQ(verdict.on_branch().restarting(), 1);
  ExpectOnlyTheCanaryIn(verdict, v1::Verdict::Suspect::TROUBLE_RESTARTING);
}

TEST_P(FragileAppTest, OneThatRestartsOnceToTakeTheChangeLetsItPass) {
  const std::string name = StartStepWith("16", "6s");
  canary_->WaitForOutput("pool is 16");

  RestartCanary();

  const v1::Verdict verdict = AwaitPass(name);
  EXPECT_EQ(verdict.on_branch().clients(), 1);
  EXPECT_EQ(verdict.bake().seconds(), GetParam() == "sdk" ? 6 : 12);
}

INSTANTIATE_TEST_SUITE_P(Protocols, FragileAppTest, ::testing::Values("sdk", "apollo"),
                         [](const auto& protocol) { return protocol.param; });

TEST_F(HealthGateTest, LossesThatAreEqualOnAndOffTheBranchAreNotHeldAgainstIt) {
  // Holds the step until the losses have been counted.
  HttpReceiver check;
  check.AnswerWith(404);
  CreateWebhookGate(check.url());
  PreparePool("16");
  StartFleet(6);
  const std::string name = StartOneStep("clientIds: [web-1, web-2]", "bake: 3s, gates: [smoke]");
  AwaitHold(name, "HTTP 404");

  for (const char* id : {"web-3", "web-1", "web-4"}) fleet_.Remove(id);
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.on_branch().vanished() == 1; });
  check.AnswerWith(200);

  const v1::Verdict verdict = AwaitPass(name);
  EXPECT_EQ(verdict.on_branch().ShortDebugString(), "clients: 2 reporting: 2 vanished: 1");
  EXPECT_EQ(verdict.off_branch().ShortDebugString(), "clients: 4 reporting: 4 vanished: 2");
}

TEST_F(HealthGateTest, AClientLostBeforeTheRulesWidenCountsAtTheNextGate) {
  PreparePool("16");
  StartFleet(3);
  const std::string name = StartPipeline(
      "stages: [{type: gray, clientIds: [web-1]}, type: approval, {type: gray, percent: 100},"
      " {type: healthGate, bake: 1s}, type: promote]");
  AwaitValue(fleet_.clients().at("web-1"), "pool", "16");
  AwaitWatching(3);
  fleet_.Remove("web-1");
  AwaitWatching(2);

  Approve(name);

  AwaitRollback(name, "1 of 3 clients on the branch vanished");
}

TEST_F(HealthGateTest, ALossThatAGateHasPassedIsNotHeldAgainstTheNext) {
  PreparePool("16");
  StartFleet(3);
  const std::string name = StartPipeline(
      "stages: [{type: gray, clientIds: [web-1, web-2]}, type: approval,"
      " {type: healthGate, bake: 1s, lossMargin: 50}, {type: gray, percent: 100},"
      " {type: healthGate, bake: 1s}]");
  AwaitValue(fleet_.clients().at("web-1"), "pool", "16");
  AwaitWatching(3);
  fleet_.Remove("web-1");
  AwaitWatching(2);

  Approve(name);

  EXPECT_EQ(AwaitPass(name).on_branch().clients(), 2);
}

}  // namespace
}  // namespace serin::test
