// Which clients a step is judged by, and what happens while there are none.

#include "absl/cleanup/cleanup.h"
#include "absl/synchronization/notification.h"

#include "tests/e2e/rollouts/gate_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class GateAudienceTest : public HealthGateTest {
 protected:
  Program ApolloClientAt(const std::string& ip) const {
    AwaitReplicas();
    return Program(
        {BuiltProgram("serin-fragile-app"), "apollo", replica().http_address(), app(), ip});
  }

  // Rules are salted by the branch, so whom a percentage leaves out must be looked up.
  std::string LeftOutByTheLeastPercent(const std::string& field, const std::string& prefix) const {
    SetRules({"percent: 0.01"});
    int n = 1;
    while (Resolved(absl::StrCat(field, ": '", prefix, n, "'")).at("pool") != "8") ++n;
    SetRules({});
    return absl::StrCat(prefix, n);
  }

  void Abort(const std::string& name) const {
    Must(Try<v1::AbortRolloutRequest>("name: '" + name + "'"));
    AwaitEnd(name);
  }

  static bool IsHealthy(const v1::Verdict& verdict) {
    return verdict.outcome() == v1::Verdict::OUTCOME_HEALTHY;
  }
};

TEST_F(GateAudienceTest, WithNoClientsItHoldsSaysWhyAndRollsBackAtTheTimeout) {
  PreparePool("16");

  const std::string name = StartSteps("bake { seconds: 1 } hold_timeout { seconds: 2 }");

  AwaitRollback(name, "inconclusive for 2s: no live client is on the branch");
  std::vector<v1::Verdict::Outcome> outcomes;
  for (const v1::RolloutEvent& event : EventsOf(name)) {
    if (event.has_verdict()) outcomes.push_back(event.verdict().outcome());
  }
  EXPECT_THAT(outcomes,
              ElementsAre(v1::Verdict::OUTCOME_INCONCLUSIVE, v1::Verdict::OUTCOME_FAILED));
}

TEST_F(GateAudienceTest, TheLeastPercentagePicksOneClientById) {
  PreparePool("16");
  const std::string one = LeftOutByTheLeastPercent("client_id", "a-");
  const std::string other = LeftOutByTheLeastPercent("client_id", "b-");
  for (const std::string& id : {one, other}) fleet_.Add(Options({.client_id = id}));
  AwaitWatching(2);

  const std::string name = StartOneStep("percent: 0.01", "bake: 1s");

  const v1::Verdict verdict = AwaitPass(name);
  EXPECT_EQ(verdict.on_branch().clients(), 1);
  EXPECT_EQ(verdict.off_branch().clients(), 1);
  const std::string pinned = BranchNow().rules().at(0).client_ids().at(0);
  EXPECT_THAT(fleet_.Offered("16"), ElementsAre(pinned));
  EXPECT_THAT(AwaitEnd(name).stages(0).message(), HasSubstr("1 of 2 live"));
}

TEST_F(GateAudienceTest, AClientThatComesLateIsPinnedAndEndsTheHold) {
  PreparePool("16");
  const std::string id = LeftOutByTheLeastPercent("client_id", "web-");
  const std::string name = StartSteps("percents: 0.01 bake { seconds: 1 }");
  AwaitHold(name, "no live client is on the branch");

  fleet_.Add(Options({.client_id = id}));

  EXPECT_EQ(AwaitPass(name).on_branch().clients(), 1);
  EXPECT_EQ(Served("id: 'another'"), (Values{{"pool", "16"}}));
}

TEST_F(GateAudienceTest, ClientsThatAreNotServedTheBranchDoNotCountForOrAgainstIt) {
  PreparePool("16");
  CreateCluster("eu");
  Release({{"pool", "0"}}, "dev/eu");
  CreateNamespace("other");
  Release({{"pool", "4"}}, "dev/default/other");
  // The rule picks them all, but one has its cluster's release, and one another namespace.
  fleet_.Add(Options({.cluster = "eu", .client_id = "rejects-its-own"}));
  fleet_.Add(Options({.namespaces = {"other"}, .client_id = "reads-another"}));
  const std::string name = StartOneStep("percent: 100", "bake: 1s");
  AwaitListed("rejects-its-own", app() + "/dev/eu");
  AwaitListed("reads-another", app() + "/dev/default/other");
  AwaitHold(name, "no live client is on the branch");

  // A cluster without a release falls back to the target.
  fleet_.Add(Options({.cluster = "us", .client_id = "falls-back"}));

  const v1::Verdict verdict = AwaitPass(name);
  EXPECT_EQ(verdict.on_branch().ShortDebugString(), "clients: 1 reporting: 1");
  EXPECT_EQ(verdict.off_branch().ShortDebugString(), "");
}

TEST_F(GateAudienceTest, AClientThatHasNotSaidWhatItMakesOfTheChangeHoldsTheStep) {
  PreparePool("16");
  absl::Notification go_on;
  fleet_.Add(Options({.client_id = "slow", .validator = [&go_on](const sdk::Snapshot& next) {
                        if (next.GetInt("pool", 0) == 16) {
                          go_on.WaitForNotificationWithTimeout(kPatience);
                        }
                        return std::optional<std::string>();
                      }}));
  const absl::Cleanup end_before_the_notification = [this] { fleet_.Clear(); };
  fleet_.Add(Options({.client_id = "quick"}));
  AwaitWatching(2);

  const std::string name = StartOneStep("percent: 100", "bake: 1s");

  WaitUntil("the slow one has it", [&] { return fleet_.Offered("16").contains("slow"); });
  const v1::Verdict held = AwaitHold(name, "the change has yet to be taken by 1 client");
  EXPECT_EQ(held.suspects().at(0).client().id(), "slow");
  go_on.Notify();
  EXPECT_EQ(AwaitPass(name).on_branch().clients(), 2);
}

TEST_F(GateAudienceTest, WhereOnlyApollosClientsListenItNeedsAGateOrLivenessOnly) {
  PreparePool("16");
  const std::string ip = LeftOutByTheLeastPercent("ip", "10.0.0.");
  Program apollo = ApolloClientAt(ip);
  AwaitWatching(1);
  const HttpReceiver check;
  CreateWebhookGate(check.url());

  EXPECT_THAT(TryStart("steps {}"), FailsWith(reasons::kGateNeeded, "add a gate"));

  for (const std::string leave : {"gates: 'smoke'", "liveness_only: true"}) {
    const std::string name = StartSteps("percents: 0.01 " + leave);
    EXPECT_EQ(AwaitVerdict(name, IsHealthy).on_branch().ShortDebugString(), "clients: 1");
    EXPECT_THAT(BranchNow().rules().at(0).ips(), ElementsAre(ip));
    Abort(name);
  }
  apollo.WaitForOutput("pool is 16");
}

TEST_F(GateAudienceTest, ApollosClientsAloneOnTheBranchDoNotPassIt) {
  PreparePool("16");
  StartFleet(1);
  const Program apollo = ApolloClientAt("10.0.1.1");
  AwaitWatching(2);

  const std::string name = StartOneStep("ips: [10.0.1.1]", "bake: 1s");

  AwaitHold(name, "no client on the branch can reject it");
  EXPECT_THAT(fleet_.Offered("16"), IsEmpty());
  Abort(name);
}

TEST_F(GateAudienceTest, AGateAfterThePromotionWatchesEveryClientOfTheParent) {
  PreparePool("0");
  StartFleet(2);

  const v1::Rollout rollout =
      AwaitEnd(StartPipeline("stages: [{type: promote}, {type: healthGate, bake: 1h}]"));

  EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_TERMINAL);
  EXPECT_THAT(rollout.message(), HasSubstr("rejected it"));
  EXPECT_EQ(Served(), (Values{{"pool", "8"}}));
}

TEST_F(GateAudienceTest, ARollbackClearsRulesFromBeforeThoughNoStageSetAny) {
  PreparePool("0");
  StartFleet(2);
  SetRules({"percent: 100"});

  AwaitRollback(StartPipeline("stages: [type: healthGate, type: promote]"), "rejected it");

  SetRules({"percent: 100"});
  Abort(StartPipeline("stages: [type: approval, {type: gray, percent: 5}]"));
  EXPECT_THAT(BranchNow().rules(), IsEmpty());
}

TEST_F(GateAudienceTest, AStepSaysHowManyClientsShareTheName) {
  PreparePool("16");
  const std::string id = LeftOutByTheLeastPercent("client_id", "host-");
  const sdk::Client one(Options({.client_id = id}));
  const sdk::Client other(Options({.client_id = id}));
  AwaitWatching(2);

  EXPECT_THAT(AwaitEnd(StartPipeline("stages: [{type: gray, percent: 0.01}]")).stages(0).message(),
              HasSubstr("1 of 1 live, which is 2 processes"));
}

TEST_F(GateAudienceTest, ATimeoutThatLeavesNoTimeToBakeIsRefused) {
  PreparePool("16");
  EXPECT_THAT(TryStart(Source("stages: [{type: healthGate, bake: 5m, timeout: 1m}]")),
              FailsWith(reasons::kInvalidPipeline, "holdTimeout"));
}

}  // namespace
}  // namespace serin::test
