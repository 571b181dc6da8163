// Who is served which instances, and who may ask.

#include "tests/e2e/registry/registry_test.h"

namespace serin::test {
namespace {

class DiscoveryTest : public RegistryTest {
 protected:
  void Add(int host, const std::string& zone, const std::string& cluster = "") const {
    Register(absl::StrCat("persistent: true instance { address { ip: '10.0.0.", host,
                          "' port: 80 cluster: '", cluster, "' } metadata { key: 'zone' value: '",
                          zone, "' } }"));
  }
};

TEST_F(DiscoveryTest, FiltersByClusterAndHealth) {
  Add(1, "a");
  Add(2, "a");
  Add(3, "a", "eu");
  Add(4, "a", "us");
  Must(UpdateInstance(1, "healthy: false"));

  EXPECT_THAT(Listed("clusters: ['EU', 'us']"), Lists("10.0.0.3", "10.0.0.4"));
  EXPECT_THAT(Listed("clusters: 'DEFAULT'"), Lists("10.0.0.1 unhealthy", "10.0.0.2"));
  EXPECT_THAT(Listed("clusters: 'DEFAULT' healthy_only: true"), Lists("10.0.0.2"));
  EXPECT_THAT(Listed("clusters: 'asia'"), Lists());
}

TEST_F(DiscoveryTest, SubscribersFollowTheSelectorEachByItsOwnLabels) {
  Add(1, "a");
  Add(2, "b");
  const auto in_a = At(replica(0)).Subscribe("labels { key: 'zone' value: 'a' }");
  const auto in_b = At(replica(0)).Subscribe("labels { key: 'zone' value: 'b' }");
  in_a->WaitFor(Lists("10.0.0.1", "10.0.0.2"));

  Must(UpdateService("selector: 'CONSUMER.label.zone = PROVIDER.label.zone'"));
  in_a->WaitFor(Lists("10.0.0.1"));
  in_b->WaitFor(Lists("10.0.0.2"));

  Overlay(2, "set { metadata { key: 'zone' value: 'a' } }");
  in_a->WaitFor(Lists("10.0.0.1", "10.0.0.2"));
  // Nothing is left in its zone, so it gets all.
  in_b->WaitFor(Lists("10.0.0.1", "10.0.0.2"));
}

TEST_F(DiscoveryTest, AtTheProtectThresholdAllAreServedAsHealthy) {
  Add(1, "a");
  Add(2, "a");
  Must(UpdateInstance(1, "healthy: false"));
  const auto subscriber = At(replica(1)).Subscribe("healthy_only: true");
  EXPECT_FALSE(subscriber->WaitFor(Lists("10.0.0.2")).protected_());

  Must(UpdateService("protect_threshold: 0.5"));

  EXPECT_TRUE(subscriber->WaitFor(Lists("10.0.0.1", "10.0.0.2")).protected_());
  EXPECT_FALSE(Must(GetInstance(1)).healthy());
}

TEST_F(DiscoveryTest, ASubscriberHearsOnlyOfWhatChangesItsList) {
  Add(1, "a");
  const auto subscriber = At(replica()).Subscribe("clusters: 'DEFAULT'");
  subscriber->WaitFor(Lists("10.0.0.1"));

  Add(2, "a", "eu");
  Add(1, "a");
  Overlay(1, "set { weight: 2 }");

  subscriber->WaitFor(Lists("10.0.0.1 weight 2"));
  EXPECT_EQ(subscriber->replies().size(), 2);
}

TEST_F(DiscoveryTest, ABurstIsMergedIntoFewerLists) {
  constexpr int kInstances = 200;
  const auto subscriber = At(replica(1)).Subscribe();
  subscriber->WaitFor(Lists());

  const DiscoveryClient client = At(replica());
  std::vector<std::unique_ptr<HoldCall>> held(kInstances);
  for (int host = 0; host < kInstances; ++host) held[host] = client.Hold(Announce(host));

  subscriber->WaitFor(::testing::Property(&client::v1::InstanceList::instances_size, kInstances));
  EXPECT_LT(subscriber->replies().size(), kInstances / 2);
}

TEST_F(DiscoveryTest, AnEnforcedAccessKeyGuardsAnAppsService) {
  const auto held = Hold(Announce(1));
  const std::string secret = EnforceKey();
  const auto refused = FailsWith(reasons::kAccessKeyNeeded);
  const std::string as_app = "caller { app: '" + app() + "' } ";

  EXPECT_THAT(held->WaitForEnd(), refused);
  for (const std::string& caller : {std::string(), as_app, std::string("caller { app: 'x' } ")}) {
    const DiscoveryClient stranger = At(replica(), "wrong");
    EXPECT_THAT(stranger.Register(caller + Announce(2)), refused);
    EXPECT_THAT(stranger.Register(caller + Announce(2) + "service { group: 'new' }"), refused);
    EXPECT_THAT(stranger.Hold(caller + Announce(2))->WaitForEnd(), refused);
    EXPECT_THAT(stranger.Heartbeat(caller + AddressOf(2)), refused);
    EXPECT_THAT(stranger.Deregister(caller + AddressOf(2)), refused);
  }
  EXPECT_THAT(At(replica()).Query(as_app), refused);

  EXPECT_THAT(At(replica(), secret).Register(Announce(2)), IsOk());
  At(replica(), secret).Subscribe(as_app)->WaitFor(Lists("10.0.0.2"));
}

TEST_F(DiscoveryTest, OperatorsNeedTheRolesOfTheServicesApp) {
  const auto held = Hold(Announce(1));
  const Operator viewer = As(NewUser(v1::ROLE_VIEWER));
  const Operator releaser = As(NewUser(v1::ROLE_RELEASER, "apps/$app/envs/dev"));
  const Operator of_prod = As(NewUser(v1::ROLE_RELEASER, "apps/$app/envs/prod"));
  const Operator neighbour = NewApp();
  const Operator outsider = As(neighbour.NewUser(v1::ROLE_OWNER));
  const std::string instance = "name: '" + InstanceName(1) + "' ";
  const std::string drain = instance + "edit { set { enabled: false } }";
  const auto denied = FailsWith(reasons::kPermissionDenied);
  const auto listed_by = [&](const Operator& who) {
    return Must(who.Call<v1::ListServicesResponse, v1::ListServicesRequest>("parent: 'envs/dev'"))
        .services_size();
  };

  EXPECT_THAT(viewer.Try<v1::GetInstanceRequest>(instance), IsOk());
  EXPECT_EQ(listed_by(viewer), 1);
  EXPECT_THAT(outsider.Try<v1::GetInstanceRequest>(instance), denied);
  EXPECT_THAT(outsider.Try<v1::ListInstancesRequest>("parent: '" + ServiceName() + "'"), denied);
  EXPECT_EQ(listed_by(outsider), 0);
  for (const Operator* who : {&viewer, &of_prod, &outsider}) {
    EXPECT_THAT(who->Try<v1::UpdateInstanceRequest>(drain), denied);
    EXPECT_THAT(who->Try<v1::UpdateServiceRequest>("service { name: '" + ServiceName() +
                                                   "' app: '" + neighbour.app() + "' }"),
                denied);
  }
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
  EXPECT_THAT(releaser.Try<v1::UpdateInstanceRequest>(drain), IsOk());
}

}  // namespace
}  // namespace serin::test
