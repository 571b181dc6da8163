// How instances come and go.

#include <set>
#include <tuple>

#include "tests/e2e/core/stored_state.h"
#include "tests/e2e/registry/heart.h"
#include "tests/e2e/registry/registry_test.h"
#include "tests/support/concurrently.h"

namespace serin::test {
namespace {

class RegistrationTest : public RegistryTest {};

TEST_F(RegistrationTest, AnInstanceLivesAsLongAsItsStream) {
  const auto subscriber = At(replica(1)).Subscribe();
  subscriber->WaitFor(Lists());

  const auto held = Hold(Announce(1, "weight: 3"));
  subscriber->WaitFor(Lists("10.0.0.1 weight 3"));
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 3"));

  held->Cancel();
  subscriber->WaitFor(Lists());
  EXPECT_THAT(GetInstance(1), FailsWith(reasons::kNotFound));
}

TEST_F(RegistrationTest, ALateDisconnectLeavesANewerRegistrationAlone) {
  for (const size_t second_replica : {0, 1}) {
    const auto old = Hold(Announce(1, "weight: 2"));
    const auto marker = Hold(Announce(2));
    const auto newer = Hold(Announce(1, "weight: 3"), second_replica);
    const int64_t holders = StatusOfReplica(replica()).holders;

    old->Cancel();
    WaitUntil("the replica notices", [&] { return StatusOfReplica(replica()).holders < holders; });
    // A replica forwards in order, so the old stream's end is stored before the marker's.
    marker->Cancel();
    WaitUntil("the marker has gone", [&] { return !GetInstance(2).ok(); });

    EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 3"));
    EXPECT_TRUE(newer->IsOpen());
    newer->Cancel();
    WaitUntil("no stream is left", [&] { return Listed().instances().empty(); });
  }
}

TEST_F(RegistrationTest, ADelayedAttemptCannotReplaceALaterOne) {
  const auto later = Hold(Announce(1, "weight: 2") + "claim: 'c' attempt: 2");

  EXPECT_THAT(At(replica(1)).Hold(Announce(1) + "claim: 'c' attempt: 1")->WaitForEnd(),
              FailsWith(reasons::kNotRegistered, "a later attempt"));
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 2"));
}

TEST_F(RegistrationTest, AHolderIsToldWhenItsInstanceIsRemoved) {
  const auto held = Hold(Announce(1, "identity: 'a'"));

  Must(At(replica(1)).Deregister(AddressOf(1) + "identity: 'b'"));
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
  Must(At(replica(1)).Deregister(AddressOf(1) + "identity: 'a'"));

  EXPECT_THAT(held->WaitForEnd(), FailsWith(reasons::kNotRegistered));
}

TEST_F(RegistrationTest, SilenceMakesAnInstanceUnhealthyAndAHeartbeatRevivesIt) {
  const auto steady = Hold(Announce(2));
  const auto subscriber = At(replica(1)).Subscribe();
  Register(Announce(1) + "unhealthy_after_ms: 1000 remove_after_ms: 600000");
  subscriber->WaitFor(Lists("10.0.0.1 unhealthy", "10.0.0.2"));

  const Heart heart({At(replica(1))}, AddressOf(1));

  subscriber->WaitFor(Lists("10.0.0.1", "10.0.0.2"));
}

TEST_F(RegistrationTest, LongSilenceRemovesAnInstanceAndItsNextHeartbeatSaysSo) {
  const int64_t revision = Register(Announce(1) + "remove_after_ms: 1000");

  At(replica()).Subscribe(absl::StrCat("revision: ", revision))->WaitFor(Lists());

  EXPECT_THAT(At(replica()).Heartbeat(AddressOf(1)), FailsWith(reasons::kNotFound, "10.0.0.1:80"));
}

TEST_F(RegistrationTest, APersistentInstanceStaysAndAnOperatorSetsItsHealth) {
  const auto steady = Hold(Announce(2));
  Register(Announce(1) + "persistent: true");

  Must(UpdateInstance(1, "healthy: false"));
  Register(Announce(1) + "persistent: true");
  Must(At(replica()).Heartbeat(AddressOf(1)));

  EXPECT_THAT(Listed(), Lists("10.0.0.1 unhealthy", "10.0.0.2"));
  EXPECT_THAT(At(replica()).Register(Announce(1)), FailsWith(reasons::kAlreadyExists));
  EXPECT_THAT(UpdateInstance(2, "healthy: false"), FailsWith(reasons::kEphemeral));
  EXPECT_THAT(Try<v1::DeleteInstanceRequest>("name: '" + InstanceName(2) + "'"),
              FailsWith(reasons::kEphemeral));
  Must(Try<v1::DeleteInstanceRequest>("name: '" + InstanceName(1) + "'"));
  EXPECT_THAT(Listed(), Lists("10.0.0.2"));
}

TEST_F(RegistrationTest, EverySpellingOfAnAddressIsOneInstance) {
  Register("instance { address { ip: 'FD00:0:0::0007' port: 80 } } persistent: true");
  Register(
      "instance { address { ip: '[fd00::7]' port: 80 cluster: 'default' } weight: 2 } "
      "persistent: true");
  Register("instance { address { port: 80 } } persistent: true");

  EXPECT_THAT(Listed(), Lists("127.0.0.1", "fd00::7 weight 2"));
  const auto found = Call<v1::Instance, v1::GetInstanceRequest>("name: '" + ServiceName() +
                                                                "/instances/[fd00::0:7]:80'");
  EXPECT_EQ(Must(found).name(), ServiceName() + "/instances/[fd00::7]:80:default");
}

TEST_F(RegistrationTest, TenantsGroupsAndEnvironmentsAreApart) {
  Register(Announce(1) + "persistent: true");
  Register(Announce(2) + "persistent: true service { tenant: 'blue' }");
  Register(Announce(3) + "persistent: true service { group: 'batch' }");
  Must(At(prod_replica()).Register(Announce(4) + "persistent: true"));

  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
  EXPECT_THAT(Listed("service { tenant: 'blue' }"), Lists("10.0.0.2"));
  EXPECT_THAT(Listed("service { group: 'batch' }"), Lists("10.0.0.3"));
  EXPECT_THAT(Must(At(prod_replica()).Query()), Lists("10.0.0.4"));
  EXPECT_THAT(At(prod_replica()).Query("caller { environment: 'dev' }").status().message(),
              ::testing::HasSubstr("prod"));
}

TEST_F(RegistrationTest, RegistrationsThatComeTogetherShareARevision) {
  constexpr int kInstances = 100;
  const DiscoveryClient client = At(replica());

  const std::vector<int64_t> revisions = Concurrently(kInstances, [&](int host) {
    return Must(client.Register(Announce(host) + "persistent: true")).revision();
  });

  EXPECT_EQ(Listed().instances_size(), kInstances);
  EXPECT_LT(std::set(revisions.begin(), revisions.end()).size(), kInstances);
}

TEST_F(RegistrationTest, ABadRegistrationIsExplainedAndLeavesNothing) {
  const std::string big(5000, 'x');
  for (const auto& [instance, reason, words] :
       std::vector<std::tuple<std::string, Reason, std::string>>{
           {Announce(1, "weight: -1"), reasons::kInvalidField, "from 0 to 10000"},
           {Announce(1, "weight: 10001"), reasons::kInvalidField, "from 0 to 10000"},
           {Announce(1, "weight: nan"), reasons::kInvalidField, "the weight is nan"},
           {Announce(256), reasons::kInvalidField, "not an IPv4 or IPv6 address"},
           {"instance { address { ip: 'db:80' port: 80 } }", reasons::kInvalidField, "host name"},
           {"instance { address { ip: '10.0.0.1' } }", reasons::kInvalidField, "the port is 0"},
           {"instance { address { port: 65536 } }", reasons::kInvalidField, "from 0 to 65535"},
           {"instance { address { port: 1 cluster: 'a:b' } }", reasons::kInvalidName, "cluster"},
           {Announce(1) + "service { group: 'a/b' }", reasons::kInvalidName, "group"},
           {Announce(1, "metadata { key: '' }"), reasons::kInvalidField, "key"},
           {Announce(1, "metadata { key: 'k' value: '" + big + "' }"), reasons::kLimitExceeded, ""},
           {Announce(1, "identity: '" + big + "'"), reasons::kLimitExceeded, "identity"}}) {
    SCOPED_TRACE(instance.substr(0, 80));
    EXPECT_THAT(At(replica()).Register(instance), FailsWith(reason, words));
    EXPECT_THAT(At(replica()).Hold(instance)->WaitForEnd(), FailsWith(reason, words));
  }
  EXPECT_THAT(At(replica()).Register(Announce(1) + "remove_after_ms: -1"),
              FailsWith(reasons::kInvalidField, "1 second to 1 hour"));
  EXPECT_THAT(GetService(), FailsWith(reasons::kNotFound));
}

// On a stack of its own, where nothing else writes.
class HeartbeatTest : public PrivateRegistryTest {};

TEST_F(HeartbeatTest, HeartbeatsAtAnyReplicaKeepAnInstanceAliveAndWriteNothing) {
  Register(Announce(1) + "remove_after_ms: 3000");
  const auto before = TableVersions(Database());

  const Heart heart({At(replica(0)), At(replica(1))}, AddressOf(1));
  heart.BeatFor(absl::Seconds(5));

  EXPECT_EQ(TableVersions(Database()), before);
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
}

}  // namespace
}  // namespace serin::test
