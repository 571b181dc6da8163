// Workloads among objects that others have made, and go on changing.

#include <memory>

#include "tests/e2e/workloads/workload_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class SharingTest : public WorkloadTest {
 protected:
  void Create(const std::string& yaml) const {
    Out("kubectl create -f - <<'END'\n" + yaml + "\nEND");
  }

  std::vector<std::string> EntryNames(const std::string& object = kShared) const {
    const kube::Json service = Object(object);
    std::vector<std::string> names;
    for (const kube::Json& entry : kube::ListAt(service, "spec.http"))
      names.push_back(kube::TextAt(entry, "name"));
    return names;
  }

  // As a team had it before Serin, with an autoscaler that has taken it to three pods.
  void CreateLegacyApp() const {
    Create(R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, labels: {app.kubernetes.io/instance: argo}}
spec:
  replicas: 3
  selector: {matchLabels: {app.kubernetes.io/name: shop}}
  template:
    metadata: {labels: {app.kubernetes.io/name: shop, tier: web}}
    spec: {containers: [{name: web, image: "shop:1", ports: [{name: http, containerPort: 8080}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector: {app.kubernetes.io/name: shop, tier: web}
  ports: [{name: http, port: 8000, targetPort: http}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: scaler}
spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: public}
spec:
  hosts: [example.com]
  gateways: [istio-system/public]
  http: [{match: [{uri: {prefix: /shop}}], route: [{destination: {host: shop, port: {number: 8000}}}]}]
)");
  }
};

TEST_F(SharingTest, TwoAppsCanaryAtOnceOnOneVirtualService) {
  Out("serin app create cart\n"
      "serin kube bind cart/dev --propagation 0 --drain 0 --namespace " +
      ns());
  const auto story = [](const std::string& app, const std::string& end) {
    return absl::StrReplaceAll(R"((
      serin deploy APP/dev --image APP:1 --port 80 --gateway istio-system/public --host example.com --path /APP --wait
      serin deploy APP/dev --canary --image APP:2 --wait
      for weight in 20 40 60 30; do serin canary weight APP/dev $weight --wait; done
      serin canary END APP/dev --wait
      serin deploy APP/dev --canary --image APP:3 --weight 5 --wait) & )",
                               {{"APP", app}, {"END", end}});
  };

  Out(story("shop", "ratify") + "first=$!\n" + story("cart", "retract") + "wait $!; wait $first");

  EXPECT_EQ(SharesIn(kShared, "shop"), (Shares{{"subset-v1", 95}, {"subset-v2", 5}}));
  EXPECT_EQ(SharesIn(kShared, "cart"), (Shares{{"subset-v0", 95}, {"subset-v1", 5}}));
  EXPECT_THAT(Out("serin canary status shop/dev; serin canary status cart/dev"),
              Not(HasSubstr("Drift")));
}

TEST_F(SharingTest, AnEditBetweenTheReadAndTheWriteIsKept) {
  ReleaseFirst();
  BeforeEachWrite([this, edits = std::make_shared<int>()](const ApiCall& call) {
    if (call.resource != "virtualservices" || ++*edits > 3) return;
    kube::Json entries = Object(kShared)["spec"]["http"];
    entries.push_back({{"name", absl::StrCat("other-", *edits)},
                       {"route", {{{"destination", {{"host", "other"}}}}}}});
    Patch(kShared, kube::Json{{"spec", {{"http", entries}}}}.dump());
  });

  Out("serin deploy shop/dev --canary --image shop:2 --wait");

  EXPECT_THAT(EntryNames(), ElementsAre("shop", "other-1", "other-2", "other-3"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 90}, {"subset-v1", 10}}));
}

// A controller that rebuilds the route loses its retries, its CORS policy and its neighbours.
TEST_F(SharingTest, AHeaderStepAndAWeightStepChangeOnlyTheirOwnDestinations) {
  Create(R"(
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: virtual-service-example-com, annotations: {owner: platform}}
spec:
  hosts: [example.com, www.example.com]
  gateways: [istio-system/public, istio-system/private]
  exportTo: [istio-system]
  http:
    - name: foreign
      match: [{uri: {prefix: /blog}}]
      fault: {delay: {fixedDelay: 1s, percentage: {value: 0.1}}}
      route: [{destination: {host: blog}}]
    - name: shop
      match: [{uri: {prefix: /shop}, withoutHeaders: {x-bot: {exact: "yes"}}}]
      retries: {attempts: 3, perTryTimeout: 2s}
      corsPolicy: {allowOrigins: [{exact: "https://example.org"}], allowMethods: [GET]}
      rewrite: {uri: /}
      route:
        - destination: {host: shop, port: {number: 80}}
          headers: {response: {add: {x-served: here}}}
    - route: [{destination: {host: fallback}}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: shop}
spec:
  host: shop
  trafficPolicy: {loadBalancer: {simple: LEAST_REQUEST}}
  subsets: [{name: spot, labels: {pool: spot}}]
)");
  kube::Json expected = Object(kShared)["spec"];
  kube::Json rule = Object("destinationrules/shop")["spec"];
  ReleaseFirst();

  Out("serin deploy shop/dev --canary --image shop:2 --weight 0 --header X-Canary=yes --wait");
  EXPECT_THAT(EntryNames(), ElementsAre("foreign", "shop.canary", "shop", ""));
  kube::Json header_route = expected["http"][1];
  header_route["name"] = "shop.canary";
  header_route["match"][0]["headers"]["x-canary"]["exact"] = "yes";
  header_route["route"][0].merge_patch(
      {{"weight", 100}, {"destination", {{"subset", "subset-v1"}}}});
  EXPECT_EQ(Object(kShared)["spec"]["http"][1], header_route);

  Out("serin canary weight shop/dev 50 --header x-tester=ada --wait");
  EXPECT_THAT(EntryNames(), ElementsAre("foreign", "shop.canary", "shop", ""));
  Out("serin canary ratify shop/dev --wait");

  expected["http"][1]["route"] = header_route["route"];
  EXPECT_EQ(Object(kShared)["spec"], expected);
  EXPECT_EQ(Object(kShared)["metadata"]["annotations"], kube::Json({{"owner", "platform"}}));
  rule["subsets"].push_back({{"name", "subset-v1"}, {"labels", {{"version", "v1"}}}});
  EXPECT_EQ(Object("destinationrules/shop")["spec"], rule);
}

TEST_F(SharingTest, AVersionStaysWhileSomebodyElsesRouteLeadsToIt) {
  ReleaseFirst();
  Out("serin deploy shop/dev --canary --image shop:2 --wait");
  Out(R"(kubectl patch virtualservice virtual-service-example-com --type json -p '[{"op": "add",
    "path": "/spec/http/-", "value": {"name": "qa", "route": [{"destination": {"host": "shop", "subset": "subset-v1"}}]}}]')");

  EXPECT_THAT(Attempt("serin canary retract shop/dev --wait").err,
              HasSubstr(R"(shop-v1 cannot go while route "qa")"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 100}}));

  Out(R"(kubectl patch virtualservice virtual-service-example-com --type json -p '[{"op": "remove", "path": "/spec/http/1"}]')");
  AwaitStatus("State:      stable");
  EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop"));
}

TEST_F(SharingTest, AnAdoptedDeploymentIsIterationZeroAndItsAutoscalerFollows) {
  CreateLegacyApp();
  const kube::Json service = Object("services/shop");
  const kube::Json uid = Object("deployments/shop")["metadata"]["uid"];
  const std::string release =
      absl::StrCat("serin deploy shop/dev --virtual-service public --wait", kGateway);
  EXPECT_THAT(Attempt(release + "--image shop:1 --port 8080").err, HasSubstr("adopt it"));
  EXPECT_THAT(TakeWrites(), IsEmpty());

  Out(release + "--adopt");
  EXPECT_THAT(TakeWrites(), ElementsAre("update deployments/shop", "create destinationrules/shop",
                                        "update virtualservices/public"));
  EXPECT_EQ(Object("deployments/shop")["metadata"]["uid"], uid);
  EXPECT_EQ(SharesIn("virtualservices/public", ""), (Shares{{"subset-v0", 100}}));

  Patch("deployments/shop", R"({"spec": {"replicas": 6}})");
  Out("serin deploy shop/dev --image shop:2 --wait\n"
      "serin deploy shop/dev --canary --image shop:3 --weight 50 --wait");
  EXPECT_EQ(Object("deployments/shop")["spec"]["replicas"], 6);
  EXPECT_EQ(Object("deployments/shop-v1")["spec"]["replicas"], 3);
  EXPECT_FALSE(
      Object("deployments/shop-v1")["metadata"]["labels"].contains("app.kubernetes.io/instance"));

  Patch("deployments/shop", R"({"spec": {"replicas": 3}})");
  Out("serin canary ratify shop/dev --wait");
  EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop-v1"));
  EXPECT_EQ(Object("deployments/shop-v1")["spec"]["replicas"], 6);
  EXPECT_EQ(Object("horizontalpodautoscalers/scaler")["spec"]["scaleTargetRef"]["name"], "shop-v1");
  EXPECT_LT(TimeOf("update horizontalpodautoscalers/scaler"), TimeOf("delete deployments/shop"));
  EXPECT_EQ(Object("services/shop"), service);
  EXPECT_THAT(Out("serin canary status shop/dev"), Not(HasSubstr("Drift")));
}

TEST_F(SharingTest, ARouteThatWasThereBeforeIsHandedBackAndNeverDeleted) {
  CreateLegacyApp();
  const kube::Json routes = Object("virtualservices/public")["spec"];
  const std::string release =
      absl::StrCat("serin deploy shop/dev --virtual-service public --wait", kGateway);

  EXPECT_THAT(Attempt(release + "--image shop:1 --port 8080").err, HasSubstr("adopt it"));
  Out("serin workload delete shop/dev --wait");
  EXPECT_THAT(TakeWrites(), IsEmpty());

  for (const char* ending : {"deploy shop/dev --no-gateway", "workload delete shop/dev"}) {
    Out(release + (NamesOf("destinationrules").empty() ? "--adopt" : ""));
    EXPECT_NE(Object("virtualservices/public")["spec"], routes);
    Out(absl::StrCat("serin ", ending, " --wait"));
    EXPECT_EQ(Object("virtualservices/public")["spec"], routes) << ending;
  }
}

TEST_F(SharingTest, AServiceWithSeveralNamedPortsKeepsThemApart) {
  CreateLegacyApp();
  Patch("services/shop", R"({"spec": {"ports": [{"name": "grpc", "port": 9090},
                                                {"name": "web", "port": 81, "targetPort": "http"}]}})");

  Out(absl::StrCat("serin deploy shop/dev --adopt --mesh --wait", kGateway));

  const auto destination_in = [this](const char* object) {
    return Object(object)["spec"]["http"][0]["route"][0]["destination"];
  };
  EXPECT_EQ(destination_in(kShared)["port"]["number"], 81);
  EXPECT_FALSE(destination_in("virtualservices/shop").contains("port"));
}

TEST_F(SharingTest, OtherPodsWithItsLabelsAreNamedAndHoldNothingUp) {
  ReleaseFirst();
  Create(R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop-worker}
spec:
  selector: {matchLabels: {role: worker}}
  template:
    metadata: {labels: {app: shop, version: v0, role: worker}}
    spec: {containers: [{name: worker, image: worker}]}
)");

  Out("serin deploy shop/dev --canary --image shop:2 --wait");
  AwaitStatus(R"(other pods have the workload's labels, and so get its traffic: "shop-worker-)");
  Out("serin canary ratify shop/dev --wait");

  EXPECT_THAT(NamesOf("deployments"), ElementsAre("shop-v1", "shop-worker"));
}

TEST_F(SharingTest, ACanaryThatWasChangedByHandGetsNoMoreTraffic) {
  ReleaseFirst();
  Out("serin deploy shop/dev --canary --image shop:2 --wait\n"
      "kubectl set image deployment/shop-v1 shop=shop:hand");

  for (const char* change : {"weight shop/dev 30", "ratify shop/dev"}) {
    EXPECT_THAT(Attempt(absl::StrCat("serin canary ", change, " --wait")).err,
                HasSubstr("it is not the canary that was started"));
  }
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 90}, {"subset-v1", 10}}));

  Out("kubectl set image deployment/shop-v1 shop=shop:2");
  EXPECT_THAT(AwaitStatus("State:      stable"), Not(HasSubstr("Drift")));
}

TEST_F(SharingTest, WhatCannotBeAdoptedIsLeftAlone) {
  const std::string adopt = "serin deploy shop/dev --adopt --port 80";
  EXPECT_THAT(Refusal(adopt), HasSubstr("there is none"));
  Create(R"(
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  selector: {matchLabels: {version: blue}}
  template: {metadata: {labels: {version: blue}}, spec: {containers: [{name: web, image: web}]}}
)");
  EXPECT_THAT(Refusal(adopt), HasSubstr("its own selector"));
  EXPECT_THAT(Refusal("SERIN_TOKEN=" + NewUser(v1::ROLE_RELEASER) + " " + adopt),
              HasSubstr("owner role"));
  EXPECT_THAT(TakeWrites(), IsEmpty());
}

TEST_F(SharingTest, ADeploymentThatHasTheCanarysNameIsNeitherChangedNorDeleted) {
  ReleaseFirst();
  Out("kubectl create deployment shop-v1 --image other");
  TakeWrites();

  EXPECT_THAT(Attempt("serin deploy shop/dev --canary --image shop:2 --wait").err,
              HasSubstr("not this workload's"));
  Out("serin canary retract shop/dev --wait");

  EXPECT_THAT(TakeWrites(), IsEmpty());
}

TEST_F(SharingTest, AnotherAppCannotTakeAWorkloadsNamesOrItsPath) {
  ReleaseFirst();
  Out("serin app create cart; serin kube bind cart/dev --propagation 0 --namespace " + ns());
  const std::string deploy = "serin deploy cart/dev --image cart:1 --port 80 ";

  EXPECT_THAT(Refusal(deploy + "--name shop"), HasSubstr("names would clash"));
  EXPECT_THAT(Refusal(deploy + "--name shop-v7"), HasSubstr("names would clash"));
  EXPECT_THAT(Attempt(deploy + "--wait" + kGateway).err, HasSubstr("elsewhere already"));
  EXPECT_THAT(EntryNames(), ElementsAre("shop"));
}

TEST_F(SharingTest, DriftShowsInTheStatusAndTheNextChangePutsItRight) {
  ReleaseFirst();
  Out("serin deploy shop/dev --canary --image shop:2 --wait\n"
      R"(kubectl patch virtualservice virtual-service-example-com --type json -p '[{"op": "replace",
        "path": "/spec/http/0/route", "value": [{"destination": {"host": "shop"}}]}]')");
  EXPECT_THAT(
      Out("serin canary status shop/dev"),
      HasSubstr(
          R"(Drift: VirtualService virtual-service-example-com sends 100% to any pod, instead of 90% to "subset-v0")"));
  Out("serin canary weight shop/dev 10 --wait");
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v0", 90}, {"subset-v1", 10}}));

  Out("serin canary retract shop/dev --wait\n"
      "kubectl rollout restart deployment/shop");
  EXPECT_THAT(Out("serin canary status shop/dev"), Not(HasSubstr("Drift")));
  Out("kubectl set env deployment/shop DEBUG=1; kubectl scale deployment/shop --replicas 2; "
      "kubectl delete service shop");
  EXPECT_THAT(
      Out("serin canary status shop/dev"),
      AllOf(HasSubstr("the pod template of Deployment shop has been changed"),
            HasSubstr("is scaled to 2, not 4"), HasSubstr("Service shop has been deleted")));
  EXPECT_THAT(Out("serin deploy shop/dev --wait; serin canary status shop/dev"),
              Not(HasSubstr("Drift")));
  EXPECT_FALSE(
      Object("deployments/shop")["spec"]["template"]["spec"]["containers"][0].contains("env"));
}

TEST_F(SharingTest, AChangedRouteIsMadeBeforeTheOldOneGoes) {
  ReleaseFirst();
  TakeWrites();

  Out("serin deploy shop/dev --path /store --wait");
  EXPECT_EQ(Object(kShared)["spec"]["http"][0]["match"],
            kube::Json::parse(R"([{"uri": {"prefix": "/store"}}])"));
  TakeWrites();

  Out("serin deploy shop/dev --host example.org --wait");
  EXPECT_THAT(TakeWrites(), ElementsAre("update deployments/shop",
                                        "create virtualservices/virtual-service-example-org",
                                        "delete virtualservices/virtual-service-example-com"));
}

}  // namespace
}  // namespace serin::test
