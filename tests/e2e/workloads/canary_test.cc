#include "tests/e2e/workloads/route_check.h"
#include "tests/e2e/workloads/workload_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

using CanaryTest = WorkloadTest;

constexpr const char* kUpdateShared = "update virtualservices/virtual-service-example-com";

TEST_F(CanaryTest, ReleaseCanaryRetractCanaryRatifyCanaryMakesBeforeItBreaks) {
  WriteFile("pod.yaml", ForThisApp(R"(
metadata: {labels: {team: retail}}
spec:
  containers:
    - name: web
      image: shop:1
      ports: [{containerPort: 8080}]
)"));
  Out(absl::StrCat("serin deploy shop/dev -f pod.yaml --replicas 4 --mesh --wait", kGateway));
  EXPECT_THAT(TakeWrites(), ElementsAre("create services/shop", "create deployments/shop",
                                        "create destinationrules/shop",
                                        "create virtualservices/virtual-service-example-com",
                                        "create virtualservices/shop"));
  EXPECT_EQ(Object("deployments/shop")["spec"]["template"]["metadata"]["labels"],
            kube::Json({{"app", "shop"}, {"team", "retail"}, {"version", "v0"}}));
  EXPECT_EQ(Object("services/shop")["spec"]["selector"], kube::Json({{"app", "shop"}}));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));

  EXPECT_THAT(Out("serin deploy shop/dev --canary --image shop:2 --wait"),
              HasSubstr("The canary shop-v1 (shop:2) has 10% of the traffic."));
  EXPECT_THAT(TakeWrites(),
              ElementsAre("create deployments/shop-v1", "update destinationrules/shop",
                          kUpdateShared, "update virtualservices/shop"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 90}, {"subset-v1", 10}}));
  EXPECT_EQ(SharesIn("virtualservices/shop"), SharesIn());
  EXPECT_THAT(Out("serin canary status shop/dev"),
              AllOf(HasSubstr("canary at 10%"), ContainsRegex("stable +shop +4/4 +90% +shop:1"),
                    ContainsRegex("canary +shop-v1 +1/1 +10% +shop:2"), Not(HasSubstr("Drift"))));

  Out("serin canary retract shop/dev --wait");
  EXPECT_THAT(TakeWrites(),
              ElementsAre(kUpdateShared, "update virtualservices/shop",
                          "update destinationrules/shop", "delete deployments/shop-v1"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));
  EXPECT_EQ(NamesOf("pods").size(), 4);

  Out("serin deploy shop/dev --canary --image shop:3 --weight 25% --wait\n"
      "serin canary weight shop/dev 60 --wait");
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 40}, {"subset-v1", 60}}));
  EXPECT_EQ(Object("deployments/shop-v1")["status"]["readyReplicas"], 3);
  TakeWrites();

  Out("serin canary ratify shop/dev --wait");
  EXPECT_THAT(TakeWrites(), ElementsAre("update deployments/shop-v1", kUpdateShared,
                                        "update virtualservices/shop",
                                        "update destinationrules/shop", "delete deployments/shop"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v1", 100}}));
  EXPECT_THAT(NamesOf("pods"), AllOf(::testing::SizeIs(4), ::testing::Each(HasSubstr("shop-v1-"))));

  Out("serin deploy shop/dev --canary --image shop:4 --wait");
  EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop-v1", "shop-v2"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v1", 90}, {"subset-v2", 10}}));
  EXPECT_THAT(Out("serin workload list shop"),
              ContainsRegex("shop/dev +shop +canary at 10% +shop-v1 .shop:3"));
}

TEST_F(CanaryTest, TheCheckAfterEachWriteFindsEachKindOfFault) {
  ReleaseFirst();
  admin().Stop();
  Patch("destinationrules/shop",
        R"({"spec": {"subsets": [{"name": "empty", "labels": {"version": "v9"}}]}})");
  Patch(kShared, R"({"spec": {"http": [{"name": "bad", "route": [
      {"destination": {"host": "shop", "subset": "gone"}, "weight": 50},
      {"destination": {"host": "shop", "subset": "empty"}, "weight": 40}]}]}})");

  EXPECT_THAT(
      RouteFaultsIn(plane(), ns()),
      ElementsAre(HasSubstr("has no gone"), HasSubstr("has no ready pod"), HasSubstr("sum to 90")));
}

TEST_F(CanaryTest, EachRefusalSaysWhatIsMissing) {
  const std::string canary = "serin deploy shop/dev --canary --image shop:2";
  EXPECT_THAT(Refusal(canary),
              HasSubstr("needs a stable version running, but shop/dev has no workload"));

  SetConduct("shop:1", {.ready = false});
  Out("serin deploy shop/dev --image shop:1 --port 8080");
  EXPECT_THAT(Refusal(canary), HasSubstr("has none, as its release has not finished"));

  SetConduct("shop:1", {});
  AwaitStatus("State:      stable");
  EXPECT_THAT(Refusal(canary), HasSubstr("needs a gateway or a mesh route"));
  for (const char* verb : {"ratify shop/dev", "retract shop/dev", "weight shop/dev 5"}) {
    EXPECT_THAT(Refusal(absl::StrCat("serin canary ", verb)), HasSubstr("has no canary"));
  }

  Out("serin deploy shop/dev --mesh --wait");
  EXPECT_THAT(Refusal(canary + " --weight 101"), HasSubstr("from 0 to 100"));
  EXPECT_THAT(Refusal(canary + " --replicas 9"),
              HasSubstr("--replicas goes with a normal release"));
  Out(canary);
  EXPECT_THAT(Refusal(canary), HasSubstr("a canary needs no canary in progress"));
  for (const char* change : {"deploy shop/dev --replicas 9", "deploy shop/dev --image shop:3",
                             "deploy undo shop/dev", "workload delete shop/dev"}) {
    EXPECT_THAT(Refusal(absl::StrCat("serin ", change)), HasSubstr("ratify or retract it first"));
  }
}

TEST_F(CanaryTest, OneThatNeverBecomesReadyGetsNoTrafficAndShowsKubernetesReason) {
  ReleaseFirst();
  WriteFile("web.yaml", R"(
kind: Deployment
spec:
  progressDeadlineSeconds: 1
  template: {spec: {containers: [{name: web, image: broken}]}}
)");
  TakeWrites();

  const Outcome outcome = Attempt("serin deploy shop/dev --canary -f web.yaml --wait");

  EXPECT_EQ(outcome.exit_code, 1);
  const auto tells_why =
      AllOf(HasSubstr("0 of 1 pods of shop-v1 are ready (ProgressDeadlineExceeded)"),
            HasSubstr("ImagePullBackOff: Back-off pulling image broken"));
  EXPECT_THAT(outcome.err, AllOf(tells_why, HasSubstr("serin canary retract")));
  EXPECT_THAT(Out("serin canary status shop/dev"), tells_why);
  Out("serin canary retract shop/dev --wait");
  EXPECT_THAT(TakeWrites(),
              ElementsAre("create deployments/shop-v1", "delete deployments/shop-v1"));
}

TEST_F(CanaryTest, OneThatLosesItsPodsLosesItsTrafficUntilItIsWell) {
  ReleaseFirst();
  Out("serin deploy shop/dev --canary --image shop:2 --wait");

  SetConduct("shop:2", {.ready = false});
  WaitUntil("the traffic has left", [&] { return SharesIn() == Shares{{"subset-v0", 100}}; });
  AwaitStatus("0 of 1 pods of shop-v1 are ready");

  SetConduct("shop:2", {});
  AwaitStatus("canary at 10%");
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 90}, {"subset-v1", 10}}));
}

// A known way to lose traffic: a second rollout during the first, with the stable pods gone.
TEST_F(CanaryTest, TrafficNeverReturnsToAStableVersionThatWasScaledDown) {
  ReleaseFirst();
  Out("serin deploy shop/dev --canary --image shop:2 --weight 100 --header x-canary=yes --wait");
  Patch("deployments/shop", R"({"spec": {"replicas": 0}})");
  WaitUntil("the stable pods have gone", [&] { return NamesOf("pods").size() == 4; });
  TakeWrites();

  EXPECT_THAT(Refusal("serin deploy shop/dev --canary --image shop:3"),
              HasSubstr("no canary in progress"));
  Out("serin canary weight shop/dev 100 --header x-canary=yes --wait");
  EXPECT_THAT(TakeWrites(), IsEmpty());

  SetConduct("shop:1", {.ready = false});
  Out("serin canary retract shop/dev");
  AwaitStatus("before it takes the traffic back, 0 of 4 pods of shop are ready");
  EXPECT_THAT(Refusal("serin deploy shop/dev --canary --image shop:3"),
              HasSubstr("which is ending"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v1", 100}}));

  SetConduct("shop:1", {});
  Out("serin canary retract shop/dev --wait");
  EXPECT_EQ(Object(kShared)["spec"]["http"].size(), 1);
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));
}

// Pods that go before the proxies have the new weights would answer with 503s.
TEST_F(CanaryTest, ProxiesGetTheirTimeBeforeARouteIsUsedAndBeforePodsGo) {
  ReleaseFirst();
  Out("serin kube bind shop/dev --propagation 1s --drain 2s\n"
      "serin deploy shop/dev --canary --image shop:2 --wait");
  EXPECT_GE(TimeOf(kUpdateShared) - TimeOf("update destinationrules/shop"), absl::Seconds(1));

  Out("serin canary ratify shop/dev --wait");
  EXPECT_GE(TimeOf("update destinationrules/shop") - TimeOf(kUpdateShared), absl::Seconds(2));
  EXPECT_GT(TimeOf("delete deployments/shop"), TimeOf("update destinationrules/shop"));
}

TEST_F(CanaryTest, UndoWalksBackThroughTheVersionsThatHaveRun) {
  ReleaseFirst();
  EXPECT_THAT(Refusal("serin deploy undo shop/dev"), HasSubstr("no earlier version"));
  Out("serin deploy shop/dev --image shop:2 --wait\n"
      "serin deploy shop/dev --replicas 2 --wait\n"
      "serin deploy shop/dev --canary --image shop:3\n"
      "serin canary ratify shop/dev --wait\n"
      "serin deploy shop/dev --image broken:4\n"
      "serin deploy shop/dev --image broken:5");

  for (const std::string image : {"shop:3", "shop:2", "shop:1"}) {
    EXPECT_THAT(Out("serin deploy undo shop/dev --wait"),
                HasSubstr("shop-v1 (" + image + ") is the stable version, with 2 of 2 pods ready"));
    EXPECT_EQ(Object("deployments/shop-v1")["spec"]["template"]["spec"]["containers"][0]["image"],
              image);
  }
}

TEST_F(CanaryTest, ADryRunPrintsManifestsThatTheApiServerTakesAndWritesNothing) {
  const std::string release =
      absl::StrCat(" --image shop:1 --port 8080 --mesh --dry-run", kGateway);
  EXPECT_THAT(Notes("serin deploy shop/prod" + release), HasSubstr("is not bound"));
  EXPECT_THAT(Out("serin deploy shop/dev" + release +
                  "| kubectl create --dry-run=server --validate=strict -o name -f -"),
              AllOf(HasSubstr("deployment.apps/shop\nservice/shop\ndestinationrule"),
                    HasSubstr("virtual-service-example-com")));
  EXPECT_THAT(Refusal("serin canary status shop/dev"), HasSubstr("has no workload"));

  ReleaseFirst();
  TakeWrites();
  WriteKubeconfig("{server: 'https://" + Must(stack::Port::Reserve(0)).address() + "'}");
  EXPECT_THAT(Out("serin deploy shop/dev --canary --image shop:2 --dry-run"),
              AllOf(HasSubstr("name: shop-v1"), HasSubstr("subset: subset-v1\n      weight: 10")));
  EXPECT_FALSE(Workload().has_canary());
  EXPECT_THAT(TakeWrites(), IsEmpty());
}

}  // namespace
}  // namespace serin::test
