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
      "1 of 1 client that got the change vanished or kept restarting, against 0 of 1 other";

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

// Streams that end without a goodbye, as a crash does.
class CrashTest : public HealthGateTest {
 protected:
  void SetUp() override {
    HealthGateTest::SetUp();
    PreparePool("16");
    for (int i = 0; i < 12; ++i) clients_.push_back(&Connect(absl::StrCat("id: 'web-", i, "'")));
    AwaitWatching(12);
  }

  std::string StartOnFour(const std::string& gate) const {
    std::string name =
        StartOneStep("clientIds: [web-0, web-1, web-2, web-3]", "livenessOnly: true, " + gate);
    AwaitVerdict(name, [](const v1::Verdict& one) { return one.on_branch().clients() == 4; });
    return name;
  }

  void Crash(std::initializer_list<size_t> indexes) {
    for (const size_t index : indexes) clients_.at(index)->Disconnect();
  }

  std::vector<WatchClient*> clients_;
};

TEST_F(CrashTest, LossesThatAreEqualOnAndOffTheBranchAreNotHeldAgainstIt) {
  const std::string name = StartOnFour("bake: 8s");

  Crash({0, 1, 4, 5, 6, 7});

  const v1::Verdict verdict = AwaitPass(name);
  EXPECT_EQ(verdict.on_branch().ShortDebugString(), "clients: 4 vanished: 2");
  EXPECT_EQ(verdict.off_branch().ShortDebugString(), "clients: 8 vanished: 4");
}

TEST_F(CrashTest, LossesOnTheBranchAloneFailIt) {
  const std::string name = StartOnFour("bake: 1h");

  Crash({0, 1, 2});

  AwaitRollback(name,
                "3 of 4 clients that got the change vanished or kept restarting, against 0 of 8");
}

TEST_F(CrashTest, ALossMarginForgivesThem) {
  const std::string name = StartOnFour("bake: 8s, lossMargin: 75");

  Crash({0, 1, 2});

  EXPECT_EQ(AwaitPass(name).on_branch().vanished(), 3);
}

}  // namespace
}  // namespace serin::test
