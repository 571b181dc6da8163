// What operators lay over an instance's registration, and set on a service.

#include "tests/e2e/registry/registry_test.h"

namespace serin::test {
namespace {

using ::testing::Pair;
using ::testing::UnorderedElementsAre;

std::string Meta(const std::string& key, const std::string& value) {
  return "metadata { key: '" + key + "' value: '" + value + "' } ";
}

class OverlayTest : public RegistryTest {};

TEST_F(OverlayTest, EachFieldAndKeyWinsByItselfAndBothLayersAreShown) {
  const auto held = Hold(Announce(1, "weight: 2 " + Meta("zone", "a") + Meta("version", "1")));

  const v1::Instance updated = Overlay(1, "set { weight: 5 " + Meta("zone", "b") + " }");

  EXPECT_EQ(updated.weight(), 5);
  EXPECT_EQ(updated.registration().weight(), 2);
  EXPECT_FALSE(updated.overlay().has_enabled());
  EXPECT_THAT(updated.overlay().metadata(), UnorderedElementsAre(Pair("zone", "b")));
  const auto list = Must(At(replica(1)).Query(absl::StrCat("revision: ", updated.revision())));
  ASSERT_THAT(list, Lists("10.0.0.1 weight 5"));
  EXPECT_THAT(list.instances(0).metadata(),
              UnorderedElementsAre(Pair("zone", "b"), Pair("version", "1")));

  Overlay(1, "clear_weight: true");
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 2"));
  EXPECT_EQ(Listed().instances(0).metadata().at("zone"), "b");
}

TEST_F(OverlayTest, ItSurvivesHeartbeatsAndTheInstancesRestart) {
  Register(Announce(1, "identity: 'web-1'"));
  Overlay(1, "set { weight: 5 }");

  Must(At(replica()).Heartbeat(AddressOf(1)));
  Register(Announce(1, "identity: 'web-1' weight: 2"));
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 5"));

  Must(At(replica()).Deregister(AddressOf(1)));
  const auto held = Hold(Announce(1, "identity: 'web-1'"), 1);
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 5"));
}

TEST_F(OverlayTest, ANewProcessOnAReusedAddressDoesNotInheritIt) {
  Register(Announce(1, "identity: 'pod-1'"));
  const std::string etag = Overlay(1, "set { weight: 0 }").etag();
  const auto subscriber = At(replica(1)).Subscribe();
  subscriber->WaitFor(Lists("10.0.0.1 weight 0"));
  Must(At(replica()).Deregister(AddressOf(1)));
  subscriber->WaitFor(Lists());
  const size_t before = subscriber->replies().size();

  const auto held = Hold(Announce(1, "identity: 'pod-2'"));

  subscriber->WaitFor(Lists("10.0.0.1"));
  EXPECT_EQ(subscriber->replies().size(), before + 1) << "it had the old weight for a moment";
  EXPECT_THAT(UpdateInstance(1, "edit { set { weight: 0 } } etag: '" + etag + "'"),
              FailsWith(reasons::kStaleEtag));
}

TEST_F(OverlayTest, TogglingAnInstanceDoesNotFreezeItsMetadata) {
  Register(Announce(1, Meta("version", "1")));
  Overlay(1, "set { enabled: false }");
  EXPECT_THAT(Listed(), Lists());
  Overlay(1, "set { enabled: true }");

  Register(Announce(1, "weight: 4 " + Meta("version", "2")));

  ASSERT_THAT(Listed(), Lists("10.0.0.1 weight 4"));
  EXPECT_EQ(Listed().instances(0).metadata().at("version"), "2");
}

TEST_F(OverlayTest, AnEtagGuardsAgainstAnotherOperatorButNotAgainstTheInstance) {
  Register(Announce(1));
  const std::string instance = "etag: '" + Must(GetInstance(1)).etag() + "' ";
  const std::string service = "etag: '" + Must(GetService()).etag() + "' ";
  Register(Announce(1, "weight: 2"));
  Register(Announce(2));

  EXPECT_THAT(UpdateInstance(1, instance + "edit { set { weight: 3 } }"), IsOk());
  EXPECT_THAT(UpdateService(service + "protect_threshold: 0.3"), IsOk());

  EXPECT_THAT(UpdateInstance(1, instance + "edit { set { weight: 4 } }"),
              FailsWith(reasons::kStaleEtag));
  EXPECT_THAT(UpdateService(service + "protect_threshold: 0.4"), FailsWith(reasons::kStaleEtag));
}

TEST_F(OverlayTest, AnUnknownServiceIsNamedWithItsTenant) {
  const auto unknown =
      FailsWith(reasons::kNotFound, "service not found: " + app() + " in tenant public");

  EXPECT_THAT(UpdateService("protect_threshold: 0.5"), unknown);
  EXPECT_THAT(UpdateInstance(1, "edit { set { weight: 2 } }"), unknown);
}

TEST_F(OverlayTest, ABadValueIsExplainedAndChangesNothing) {
  const auto held = Hold(Announce(1));
  const std::string before = Must(GetService()).DebugString() + Must(GetInstance(1)).DebugString();

  for (const std::string weight : {"-1", "10000.5", "nan", "inf"}) {
    EXPECT_THAT(UpdateInstance(1, "edit { set { enabled: false weight: " + weight + " } }"),
                FailsWith(reasons::kInvalidField, "must be from 0 to 10000"));
  }
  for (const std::string threshold : {"-0.1", "50", "nan"}) {
    EXPECT_THAT(UpdateService(Meta("k", "v") + "protect_threshold: " + threshold),
                FailsWith(reasons::kInvalidField, "must be from 0 to 1"));
  }
  EXPECT_THAT(UpdateService("protect_threshold: 0.5 selector: 'zone = a'"),
              FailsWith(reasons::kInvalidField, "CONSUMER.label.zone = PROVIDER.label.zone"));
  EXPECT_THAT(UpdateService("split { key: 'v' percent: 101 }"),
              FailsWith(reasons::kInvalidField, "from 0 to 100"));
  EXPECT_THAT(UpdateInstance(300, "edit { set { weight: 2 } }"),
              FailsWith(reasons::kInvalidField, "not an IPv4 or IPv6 address"));

  EXPECT_EQ(Must(GetService()).DebugString() + Must(GetInstance(1)).DebugString(), before);
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
}

TEST_F(OverlayTest, MetadataIsOnlyText) {
  const std::string odd = R"(a\000b\n\'; DROP TABLE instances; -- 你好)";
  const auto held = Hold(Announce(1, Meta(odd, odd) + "identity: '" + odd + "'"));

  const v1::Instance instance = Overlay(1, "set { " + Meta("k", odd) + " }");
  Must(UpdateService(Meta("k", odd)));

  const std::string text = instance.registration().identity();
  EXPECT_THAT(text, ::testing::StartsWith(std::string("a\0b\n'", 5)));
  EXPECT_THAT(Listed().instances().at(0).metadata(),
              UnorderedElementsAre(Pair(text, text), Pair("k", text)));
  EXPECT_EQ(Listed().metadata().at("k"), text);
}

class DurableOverlayTest : public PrivateRegistryTest {};

TEST_F(DurableOverlayTest, ADrainedInstanceStaysDrainedWhenEveryServerRestarts) {
  const std::string lasting = "remove_after_ms: 600000 unhealthy_after_ms: 600000";
  Register(Announce(1) + lasting);
  Register(Announce(2) + lasting);
  Overlay(1, "set { enabled: false }");

  for (stack::Server* server : {&replica(0), &replica(1), &portal(), &admin()}) server->Kill();
  postgres().Stop();
  StartAll();

  EXPECT_THAT(Listed(), Lists("10.0.0.2"));
  Register(Announce(1, "enabled: true"));
  EXPECT_THAT(Listed(), Lists("10.0.0.2"));
}

class OverlayExpiryTest : public PrivateRegistryTest {
 protected:
  OverlayExpiryTest() : PrivateRegistryTest(1, 2, {"--overlay_retention=1s"}) {}

  std::string Count(const std::string& rows) const {
    return Database().Value("SELECT count(*) FROM " + rows);
  }
};

TEST_F(OverlayExpiryTest, ItExpiresOnlyAfterItsInstanceHasGone) {
  const auto stays = Hold(Announce(1));
  auto goes = Hold(Announce(2));
  Overlay(1, "set { weight: 5 }");
  Overlay(2, "set { weight: 5 }");

  goes->Cancel();
  WaitUntil("one overlay is left", [&] { return Count("instance_overlays") == "1"; });
  goes = Hold(Announce(2));

  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 5", "10.0.0.2"));
}

TEST_F(OverlayExpiryTest, AnOutageDoesNotCostAReturningInstanceItsOverlay) {
  auto held = Hold(Announce(1));
  Overlay(1, "set { weight: 5 }");
  held->Cancel();
  WaitUntil("it has gone", [&] { return Count("instances") == "0"; });

  admin().Kill();
  held = At(replica()).Hold(Announce(1));
  WaitUntil("the overlay is overdue", [&] {
    return Count("instance_overlays WHERE orphan_time < now() - interval '1.5s'") == "1";
  });
  StartAll();

  held->WaitFor();
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 5"));
}

TEST_F(OverlayExpiryTest, ChurnLeavesNothingBehindAndAReplicaThatMissedItCatchesUp) {
  const auto stays = Hold(Announce(1) + "service { name: 'other' }");
  auto goes = Hold(Announce(2));
  const auto subscriber = At(replica(1)).Subscribe();
  subscriber->WaitFor(Lists("10.0.0.2"));
  replica(1).Signal(SIGSTOP);

  goes->Cancel();
  // The entry at the head always stays, and that is the deletion of the service.
  WaitUntil("the log has only that, and the other service and its instance", [&] {
    return Count("services") == "1" && Count("change_log WHERE stream = 'registry'") == "3";
  });
  replica(1).Signal(SIGCONT);

  subscriber->WaitFor(Lists());
  EXPECT_THAT(Listed("service { name: 'other' }"), Lists("10.0.0.1"));
}

}  // namespace
}  // namespace serin::test
