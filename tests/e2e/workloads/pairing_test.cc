// Code and configuration as one.

#include "tests/e2e/workloads/pairing_test.h"

#include <csignal>

#include "tests/e2e/core/curl.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

TEST_F(PairingTest, RatifyPromotesOnlyAfterTheOldPodsHaveGone) {
  Prepare("16");
  Out(kStart + " --wait");
  const std::string label = Workload().canary().label();
  EXPECT_EQ(Object("deployments/shop-v1")["spec"]["template"]["spec"]["containers"][0]["env"],
            (kube::Json{{{"name", "SERIN_LABEL"}, {"value", AsShop(label)}},
                        {{"name", "APOLLO_LABEL"}, {"value", AsShop(label)}}}));
  EXPECT_THAT(RulesOfBranch(), ElementsAre("labels: \"" + label + "\""));
  const std::string apollo = "/configs/" + app() + "/default/application";
  EXPECT_THAT(
      AskWithCurl(replica(), {.path = apollo + "?label=" + label, .body = "", .method = "GET"})
          .body,
      HasSubstr(R"("pool":"16")"));
  EXPECT_THAT(AskWithCurl(replica(), {.path = apollo, .body = "", .method = "GET"}).body,
              HasSubstr(R"("pool":"8")"));

  SetConduct("shop:1", {.stops = false});
  Out("serin canary ratify shop/dev -m 'Bigger pool'");
  AwaitStatus("waiting for the pods of shop to go");
  EXPECT_EQ(Served().at("pool"), "8");

  SetConduct("shop:1", {});
  AwaitStatus("State:      stable");
  EXPECT_EQ(Served().at("pool"), "16");
  EXPECT_EQ(History().at(0).message(), "Bigger pool");
  ExpectEachImageSawOnlyItsOwn("16");
}

TEST_F(PairingTest, AnOldDeploymentThatSomethingElseHasTakenOverHoldsUpThePromotion) {
  Prepare("16");
  Out(kStart + " --wait");
  Patch("deployments/shop", R"({"metadata": {"annotations": {"serin/owner": null}}})");

  EXPECT_THAT(Attempt("serin canary ratify shop/dev --wait").err,
              HasSubstr("Deployment shop must go, but has been replaced"));
  EXPECT_EQ(Served().at("pool"), "8");

  Out("kubectl delete deployment shop");
  AwaitStatus("State:      stable");
  EXPECT_EQ(Served().at("pool"), "16");
  ExpectEachImageSawOnlyItsOwn("16");
}

TEST_F(PairingTest, ThePodsKeepTheirOwnLabelsWhereThatIsPossible) {
  Prepare("16");
  WriteFile("pod.yaml", R"(
containers:
  - name: web
    env:
      - {name: SERIN_LABEL, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
      - {name: APOLLO_LABEL, value: blue})");

  const Outcome outcome = Attempt(kStart + " -f pod.yaml --dry-run");

  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("name: SERIN_OWN_LABEL"), HasSubstr("$(SERIN_OWN_LABEL),shop-v1-")));
  EXPECT_THAT(outcome.err, HasSubstr("loses its own APOLLO_LABEL"));
}

TEST_F(PairingTest, RetractClearsTheRuleOnlyAfterTheNewPodsHaveGone) {
  Prepare("16");
  Out(kStart + " --wait");
  const std::string label = Workload().canary().label();

  SetConduct("shop:2", {.stops = false});
  Out("serin canary retract shop/dev");
  AwaitStatus("waiting for the pods of shop-v1 to go");
  EXPECT_EQ(PoolFor(label), "16");

  SetConduct("shop:2", {});
  AwaitStatus("State:      stable");
  EXPECT_EQ(PoolFor(label), "8");
  EXPECT_THAT(RulesOfBranch(), IsEmpty());

  Out(kStart + " --wait");
  EXPECT_EQ(Workload().canary().iteration(), 1);
  EXPECT_NE(Workload().canary().label(), label);
  EXPECT_EQ(PoolFor(label), "8");
  ExpectEachImageSawOnlyItsOwn("16");
}

TEST_F(PairingTest, NoPodStartsBeforeEveryReplicaHasTheRuleAndNoTrafficComesBeforeItHasFetched) {
  Prepare("16");
  SetRules({"client_ids: 'somebody'"});
  SetConduct("shop:2", {.fetches = false});
  WaitUntil("both replicas have reported", [&] {
    return Database().Value(
               "SELECT count(*) FROM config_replicas r JOIN environments e ON e.id = "
               "environment_id WHERE e.name = 'dev' AND revision > 0") == "2";
  });
  TakeWrites();
  replica(1).Signal(SIGSTOP);

  EXPECT_THAT(Notes(kStart), HasSubstr("the branch's rules are replaced"));
  AwaitStatus("waiting for every config replica");
  EXPECT_THAT(TakeWrites(), IsEmpty());

  replica(1).Signal(SIGCONT);
  AwaitStatus("to fetch the branch");
  EXPECT_THAT(TakeWrites(), ElementsAre("create deployments/shop-v1"));
  EXPECT_EQ(Served("id: 'somebody'").at("pool"), "8");

  SetConduct("shop:2", {});
  AwaitStatus("canary at 10%");
  ExpectEachImageSawOnlyItsOwn("16");
}

TEST_F(PairingTest, PodsThatRejectTheBranchGetNoTraffic) {
  Prepare("0");

  const Outcome outcome = Attempt(kStart + " --wait");

  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr(R"(rejects the branch: "the pool would be empty")"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));
}

TEST_F(PairingTest, TheCanaryHasItsBranchToItself) {
  Prepare("16");
  EXPECT_THAT(Refusal("serin deploy shop/dev --canary --with shop/prod@gray"),
              HasSubstr("must be one of shop/dev"));
  Out(kStart);

  for (const char* change :
       {"set shop/dev@gray pool=1", "publish shop/dev@gray",
        "branch rules shop/dev@gray --percent 100", "branch promote shop/dev@gray",
        "branch abandon shop/dev@gray", "rollout start shop/dev@gray"}) {
    EXPECT_THAT(Refusal(absl::StrCat("serin ", change)),
                HasSubstr("is held by the canary of workload shop"));
  }
  Out("serin canary retract shop/dev --wait; serin set shop/dev@gray pool=1");
}

TEST_F(PairingTest, AParentThatHasChangedTheSameKeyNeedsForceEvenAtTheLastMoment) {
  Prepare("16");
  SetConduct("shop:1", {.stops = false});
  Out(kStart + "; serin canary ratify shop/dev");
  AwaitStatus("waiting for the pods of shop to go");
  Release({{"pool", "9"}});
  SetConduct("shop:1", {});

  EXPECT_THAT(AwaitStatus("the branch cannot be promoted"), HasSubstr(R"(has changed "pool")"));
  EXPECT_EQ(PoolFor(Workload().canary().label()), "16");
  EXPECT_THAT(Refusal("serin canary ratify shop/dev"), HasSubstr("force the promotion"));

  Out("serin canary ratify shop/dev --force --wait");
  EXPECT_EQ(Served().at("pool"), "16");
}

TEST_F(PairingTest, UndoBringsBackThePreviousImageAndConfigAsAPair) {
  Prepare("16");
  Release({{"added", "yes"}}, "@gray");
  Out(kStart + "; serin canary ratify shop/dev --wait");
  Release({{"unrelated", "kept"}});
  // The likely reason for an undo.
  SetConduct("shop:2", {.ready = false});
  AwaitStatus("0/4");
  ExcuseUnready("subset-v1");

  EXPECT_THAT(Out("serin deploy undo shop/dev --wait"),
              AllOf(HasSubstr("with the configuration that it had"),
                    HasSubstr("shop-v2 (shop:1) is the stable version")));

  EXPECT_EQ(Served(), (Values{{"pool", "8"}, {"unrelated", "kept"}}));
  EXPECT_EQ(DraftValues(), Served());
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v2", 100}}));
  EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop-v2"));
  ExpectEachImageSawOnlyItsOwn("16");
  EXPECT_THAT(Refusal("serin deploy undo shop/dev"), HasSubstr("no earlier version"));
}

class FilePairingTest : public PairingTest {
 protected:
  std::vector<std::string> NamespacesOfPods() const override { return {"application", "db.yml"}; }
};

TEST_F(FilePairingTest, UndoTakesBackOnlyTheCanarysKeyOfAFile) {
  const std::string file = "dev/default/db.yml";
  Prepare("16");
  CreateNamespace("db.yml");
  Release({{"content", "pool: 8 # small\nhost: a\n"}}, file);
  CreateBranch(file + "@gray");
  Release({{"pool", "16"}}, file + "@gray");
  Out("serin deploy --canary --image shop:2 --with shop/" + file +
      "@gray; serin canary ratify shop/dev --wait");
  Release({{"host", "b"}}, file);
  EXPECT_EQ(Served("", "db.yml").at("content"), "pool: 16 # small\nhost: b\n");

  Out("serin deploy undo shop/dev --wait");
  EXPECT_EQ(Served("", "db.yml").at("content"), "pool: 8 # small\nhost: b\n");
}

TEST_F(PairingTest, AnUndoNamesAKeyThatWasChangedAgainAndCanItselfBeRetracted) {
  Prepare("16");
  Out(kStart + "; serin canary ratify shop/dev --wait");
  Release({{"pool", "32"}});
  EXPECT_THAT(Refusal("serin deploy undo shop/dev"), HasSubstr(R"(has changed "pool" again)"));

  SetConduct("shop:1", {.ready = false});
  Out("serin deploy undo shop/dev --force");
  AwaitStatus("0 of 4 pods of shop-v2");
  Out("serin canary retract shop/dev --wait");
  EXPECT_EQ(Served().at("pool"), "32");
  EXPECT_THAT(Out("serin branch list shop/dev"), Not(HasSubstr("undo-")));

  SetConduct("shop:1", {});
  Out("serin deploy undo shop/dev --force --wait");
  EXPECT_EQ(Served().at("pool"), "8");
  EXPECT_THAT(PoolsSeenBy("shop:1"), ElementsAre("8"));
}

}  // namespace
}  // namespace serin::test
