#include "serin/v1/rollouts.pb.h"
#include "tests/e2e/workloads/pairing_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class CanaryStagesTest : public PairingTest {
 protected:
  void AwaitRolloutShows(const std::string& text) const {
    WaitUntil("the rollout shows " + text, [&] {
      return Attempt("serin rollout show shop/dev 1").out.find(text) != std::string::npos;
    });
  }

  void ExpectBackAtTheFirstRelease() const {
    EXPECT_EQ(Workload().state(), v1::Workload::STATE_STABLE);
    EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop"));
    EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));
  }

  std::string StartPipeline(const std::string& target, const std::string& yaml) const {
    return absl::StrCat("serin rollout start ", target, " --wait --file - <<'END'\n", yaml,
                        "\nEND");
  }
};

TEST_F(CanaryStagesTest, StepsOfTrafficEndInTheNewCodeAndConfigForEveryone) {
  Prepare("16");
  WriteFile("pod.yaml",
            ForThisApp(R"(containers: [{name: web, image: "shop:2", args: ["${HOME}", "a\nb"]}])"));

  const Outcome outcome = Attempt(
      "serin deploy --canary -f pod.yaml --with shop/dev@gray --steps 10,50 --bake 1s --wait");

  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("shop-v1 has 10% of the traffic"),
                                 HasSubstr("shop-v1 has 50% of the traffic"),
                                 HasSubstr("2 new pods ready and 2 clients on the branch")));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v1", 100}}));
  EXPECT_EQ(Object("deployments/shop-v1")["spec"]["template"]["spec"]["containers"][0]["args"],
            kube::Json({"${HOME}", "a\nb"}));
  EXPECT_EQ(Served().at("pool"), "16");
  ExpectEachImageSawOnlyItsOwn("16");
}

TEST_F(CanaryStagesTest, AFailedGateUndoesTheWorkloadAndTheBranchTogether) {
  Prepare("16");
  HttpReceiver checker;
  Out("serin endpoint create smoke " + checker.url() +
      "; serin gate create shop smoke --webhook smoke");
  Program deploy = InBackground(kStart + " --steps 20,60 --bake 1h --gate smoke --wait");
  const kube::Json question = kube::Json::parse(checker.WaitFor(1).at(0).body);
  EXPECT_EQ(question["canary"], "v1");
  EXPECT_EQ(question["stable"], "v0");
  const std::string label = Workload().canary().label();
  const WatchClient& with_label = Connect("id: 'probe-1' labels: '" + label + "'");
  const WatchClient& without = Connect("id: 'probe-2'");
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 80}, {"subset-v1", 20}}));
  EXPECT_THAT(Refusal("serin canary ratify shop/dev"), HasSubstr("is held by rollout 1"));

  checker.AnswerWith(500);
  const Outcome outcome = deploy.Wait();

  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("gate smoke: HTTP 500"));
  ExpectBackAtTheFirstRelease();
  EXPECT_THAT(RulesOfBranch(), IsEmpty());
  with_label.WaitFor("pool", "8");
  EXPECT_THAT(with_label.ValuesSeen("pool"), ElementsAre("16", "8"));
  EXPECT_THAT(without.ValuesSeen("pool"), ElementsAre("8"));
  ExpectEachImageSawOnlyItsOwn("16");
}

TEST_F(CanaryStagesTest, ARejectionRollsBackAndARetryShipsTheFix) {
  Prepare("0");
  EXPECT_THAT(Attempt(kStart + " --steps 50 --bake 1s --wait").err,
              HasSubstr("the pool would be empty"));
  ExpectBackAtTheFirstRelease();

  Out("serin set shop/dev@gray pool=16; serin publish shop/dev@gray; serin rollout retry shop/dev "
      "--wait");

  EXPECT_EQ(SharesIn(), (Shares{{"subset-v1", 100}}));
  EXPECT_EQ(Served().at("pool"), "16");
}

TEST_F(CanaryStagesTest, WithoutABranchTheGateWatchesThePods) {
  ReleaseFirst();
  const std::string start = "serin deploy shop/dev --canary --image shop:2 --bake 1h";
  EXPECT_THAT(Refusal(start), HasSubstr("--liveness-only"));
  const auto fails_with = [&](Kubelet::Conduct conduct) {
    SetConduct("shop:2", {.restarts = 5});
    Program deploy = InBackground(start + " --liveness-only --wait");
    deploy.WaitForOutput("baking with 1 new pod ready");
    SetConduct("shop:2", conduct);
    return AsShop(deploy.Wait().err);
  };

  EXPECT_THAT(fails_with({.restarts = 7}), HasSubstr("a pod of shop-v1 restarted 2 times"));
  ExpectBackAtTheFirstRelease();
  EXPECT_THAT(fails_with({.ready = false, .restarts = 5}),
              HasSubstr("shop-v1 was left without a ready pod"));
  ExpectBackAtTheFirstRelease();
}

TEST_F(CanaryStagesTest, ARetractByHandFailsTheRollout) {
  Prepare("16");
  Program deploy = InBackground(kStart + " --bake 1h --wait");
  deploy.WaitForOutput("baking with");

  Out("serin canary retract shop/dev");

  EXPECT_THAT(deploy.Wait().err, HasSubstr("was retracted by hand"));
  ExpectBackAtTheFirstRelease();
  ExpectEachImageSawOnlyItsOwn("16");
}

TEST_F(CanaryStagesTest, AFailureAfterRatifyBringsBackThePair) {
  Prepare("16");

  const Outcome outcome = Attempt(StartPipeline("shop/dev@gray", R"(
parameterConfig: [{name: tag, default: "2"}]
stages:
  - {type: deployCanary, image: "shop:${parameters.tag}"}
  - {type: ratify}
  - {type: wait, waitTime: 1h, timeout: 10ms})"));

  EXPECT_EQ(outcome.exit_code, 1) << outcome;
  EXPECT_THAT(Workload().stable().images(), ElementsAre(app() + ":1"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v2", 100}}));
  EXPECT_EQ(Served().at("pool"), "8");
  ExpectEachImageSawOnlyItsOwn("16");
}

TEST_F(CanaryStagesTest, APipelineSteersACanaryThatWasStartedByHand) {
  ReleaseFirst();
  Out("serin deploy shop/dev --canary --image shop:2 --wait");

  const Outcome outcome = Attempt(StartPipeline("shop/dev", R"(
stages:
  - {type: canaryWeight, weight: 50}
  - {type: wait, waitTime: 1h, timeout: 10ms})"));
  EXPECT_THAT(outcome.err, HasSubstr("shop-v1 has 50% of the traffic"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 90}, {"subset-v1", 10}}));

  Out(StartPipeline("shop/dev", "stages: [{type: retract}]"));
  ExpectBackAtTheFirstRelease();
}

TEST_F(CanaryStagesTest, ARollbackOutlastsAnOutageOfTheApiServerAndKeepsTheRuleMeanwhile) {
  Prepare("16");
  Out(kStart + " --bake 1h");
  AwaitRolloutShows("baking with");
  WriteKubeconfig("{server: 'https://" + Must(stack::Port::Reserve(0)).address() + "'}");
  AwaitRolloutShows("cannot reach the API server");

  EXPECT_THAT(Refusal("serin rollout abort shop/dev 1"),
              HasSubstr("has not finished rolling back"));
  AwaitStatus("retracting");
  EXPECT_EQ(PoolFor(Workload().canary().label()), "16");

  WriteKubeconfig();
  AwaitRolloutShows("canceled (rolled back)");
  ExpectBackAtTheFirstRelease();
  ExpectEachImageSawOnlyItsOwn("16");
}

}  // namespace
}  // namespace serin::test
