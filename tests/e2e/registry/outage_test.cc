// The registry while parts of Serin are down.

#include <atomic>
#include <future>

#include "absl/cleanup/cleanup.h"

#include "tests/e2e/registry/heart.h"
#include "tests/e2e/registry/registry_test.h"
#include "tests/support/concurrently.h"
#include "tests/support/database_link.h"

namespace serin::test {
namespace {

using ::testing::Each;

class RegistryOutageTest : public PrivateRegistryTest {
 protected:
  // For longer than the instances' time without a heartbeat, and than the grace period.
  void ExpectListsToOutlast(const std::function<void()>& outage) {
    const auto held = Hold(Announce(1));
    Register(Announce(2) + "remove_after_ms: 4000");
    const Heart heart({At(replica(0)), At(replica(1))}, AddressOf(2));
    const auto both = Lists("10.0.0.1", "10.0.0.2");
    ASSERT_THAT(Listed(), both);
    const auto subscriber = At(replica(1)).Subscribe();

    outage();
    const auto latecomer = At(replica()).Hold(Announce(3, "enabled: false"));
    heart.BeatFor(absl::Seconds(5));
    EXPECT_THAT(Must(At(replica()).Query()), both);
    EXPECT_THAT(At(replica()).Heartbeat(AddressOf(2)), FailsWith(reasons::kAdminUnavailable));
    EXPECT_THAT(latecomer->replies(), ::testing::IsEmpty());
    StartAll();
    latecomer->WaitFor();
    heart.BeatFor(absl::Seconds(5));

    EXPECT_THAT(Listed(), both);
    EXPECT_THAT(subscriber->replies(), Each(both));
    EXPECT_TRUE(held->IsOpen());
    EXPECT_THAT(At(replica()).Heartbeat(AddressOf(2)), IsOk());
  }
};

TEST_F(RegistryOutageTest, NothingExpiresThroughAnOutageOfTheAdminService) {
  ExpectListsToOutlast([&] { admin().Kill(); });
}

TEST_F(RegistryOutageTest, NothingExpiresThroughAnOutageOfTheDatabase) {
  ExpectListsToOutlast([&] { postgres().Stop(); });
}

TEST_F(RegistryOutageTest, AStreamThatEndsDuringAnOutageIsRemovedAfterIt) {
  const auto held = Hold(Announce(1));
  const auto subscriber = At(replica(1)).Subscribe();
  subscriber->WaitFor(Lists("10.0.0.1"));

  admin().Kill();
  held->Cancel();
  WaitUntil("the replica notices", [&] { return StatusOfReplica(replica()).holders == 0; });
  StartAll();

  subscriber->WaitFor(Lists());
}

TEST_F(RegistryOutageTest, ALostReplicasInstancesHaveAGracePeriodToReconnect) {
  const auto moves = Hold(Announce(1));
  const auto dies = Hold(Announce(2));
  const auto subscriber = At(replica(1)).Subscribe(absl::StrCat("revision: ", RegistryRevision()));
  subscriber->WaitFor();

  replica(0).Kill();
  const auto moved = Hold(Announce(1), 1);

  subscriber->WaitFor(Lists("10.0.0.1"));
  EXPECT_THAT(subscriber->replies(),
              ::testing::ElementsAre(Lists("10.0.0.1", "10.0.0.2"), Lists("10.0.0.1")));
}

TEST_F(RegistryOutageTest, AReplicaThatStopsLeavesItsInstancesRegistered) {
  const auto held = Hold(Announce(1));
  // With no replica to listen to, the grace period does not run.
  replica(1).Stop();

  replica(0).Stop();

  EXPECT_TRUE(absl::IsUnavailable(held->WaitForEnd()));
  EXPECT_THAT(GetInstance(1), IsOk());
}

TEST_F(RegistryOutageTest, AReplicaThatIsBehindDoesNotAnswerForALaterRevision) {
  const auto held = Hold(Announce(1));
  DatabaseLink link(replica(1), postgres());
  link.Set(DatabaseLink::State::kCut);

  const auto fresh = absl::StrCat("revision: ", Overlay(1, "set { weight: 5 }").revision());

  EXPECT_THAT(Must(At(replica(1)).Query()), Lists("10.0.0.1"));
  EXPECT_THAT(At(replica(1)).Query(fresh), FailsWith(reasons::kReplicaBehind));
  link.Set(DatabaseLink::State::kWorking);
  At(replica(1)).Subscribe()->WaitFor(Lists("10.0.0.1 weight 5"));
}

// Three config replicas, a fourth for later, and two admin replicas.
class RegistryReplicasTest : public PrivateRegistryTest {
 protected:
  RegistryReplicasTest() : PrivateRegistryTest(2, 4) {}

  stack::Server& owner() const {
    const std::string address = Database().Value(
        "SELECT address FROM registry_owners JOIN environments e ON e.id = environment_id "
        "WHERE e.name_key = 'dev'");
    return address == admin(0).address() ? admin(0) : admin(1);
  }
};

TEST_F(RegistryReplicasTest, AnotherAdminReplicaTakesOverLiveness) {
  const auto held = Hold(Announce(1));
  Register(Announce(2) + "remove_after_ms: 2000");
  const auto subscriber = At(replica(1)).Subscribe(absl::StrCat("revision: ", RegistryRevision()));
  subscriber->WaitFor();

  owner().Kill();
  const auto later = Hold(Announce(3), 2);

  subscriber->WaitFor(Lists("10.0.0.1", "10.0.0.3"));
  EXPECT_TRUE(held->IsOpen());
}

TEST_F(RegistryReplicasTest, ConcurrentUpdatesAndKillsLeaveAllIdenticalWithNoneLost) {
  constexpr int kWriters = 6;
  constexpr int kInstances = 2;
  constexpr int kUpdatesBetweenKills = 40;
  replica(3).Stop();
  for (int host = 0; host < kInstances; ++host) Register(Announce(host) + "persistent: true");

  // Each writer counts up in a key of its own, in the service and in every instance.
  std::atomic<int> acknowledged = 0;
  std::atomic<bool> done = false;
  const auto write = [&](int writer) {
    int count = 0;
    while (!done) {
      const auto entry = absl::StrCat("{ key: 'w", writer, "' value: '", ++count, "' }");
      for (int target = 0; target <= kInstances; ++target) {
        WaitUntil("an update is acknowledged", [&] {
          if (target == kInstances) return UpdateService("", "set_metadata " + entry).ok();
          return UpdateInstance(target, "edit { set { metadata " + entry + " } }").ok();
        });
        ++acknowledged;
      }
      // An update that another writer's had overwritten would be missing here.
      absl::StatusOr<v1::Instance> read;
      WaitUntil("it is read back", [&] { return (read = GetInstance(0)).ok(); });
      EXPECT_EQ(read->metadata().at(absl::StrCat("w", writer)), absl::StrCat(count));
    }
    return count;
  };
  auto writers = std::async(std::launch::async, [&] { return Concurrently(kWriters, write); });
  {
    const absl::Cleanup finish = [&] { done = true; };
    const auto await_updates = [&] {
      const int goal = acknowledged + kUpdatesBetweenKills;
      WaitUntil("the writers get on", [&] { return acknowledged >= goal; });
    };
    for (stack::Server* server : {&admin(0), &replica(0), &admin(1), &replica(1), &replica(2)}) {
      await_updates();
      server->Kill();
      await_updates();
      Start(*server);
    }
  }
  const std::vector<int> counts = writers.get();
  Values wanted;
  for (int writer = 0; writer < kWriters; ++writer) {
    wanted[absl::StrCat("w", writer)] = absl::StrCat(counts[writer]);
  }

  Start(replica(3));
  const std::string fresh = absl::StrCat("revision: ", RegistryRevision());
  const client::v1::InstanceList list = Must(At(replica(0)).Query(fresh));
  EXPECT_EQ(Values(list.metadata().begin(), list.metadata().end()), wanted);
  ASSERT_EQ(list.instances_size(), kInstances);
  for (const client::v1::Instance& instance : list.instances()) {
    EXPECT_EQ(Values(instance.metadata().begin(), instance.metadata().end()), wanted);
  }
  for (const size_t index : {1, 2, 3}) {
    EXPECT_EQ(Must(At(replica(index)).Query(fresh)).DebugString(), list.DebugString()) << index;
  }
}

}  // namespace
}  // namespace serin::test
