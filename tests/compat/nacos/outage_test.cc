// Clients whose replica dies or stops.

#include <functional>

#include "tests/compat/nacos/scenario.h"

namespace serin::test {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class NacosOutageTest : public NacosScenario {
 protected:
  // Java's client registers again on a timer of three seconds.
  NacosOutageTest() { AddFlag(admin(), "--instance_grace=10s"); }

  // The client must be at `from`, the only replica that runs. Afterwards only `to` does.
  void ExpectMoves(NacosDriver& client, size_t from, size_t to, void (stack::Server::*end)()) {
    Start(replica(to));
    const auto subscriber = At(replica(to)).Subscribe();
    // This one does not reconnect, so it leaves when the grace period ends.
    const auto straggler = Hold(Announce(9), from);
    subscriber->WaitFor(Lists(StartsWith("10.0.0.1 "), "10.0.0.9"));

    std::invoke(end, replica(from));

    const std::string number = absl::StrCat(5 + to);
    Release({{"pool", number}});
    client.Await(kApplication, "pool=" + number + "\n");
    Overlay(1, "set { weight: " + number + " }");
    client.Await(app(), "10.0.0.1*" + number);
    subscriber->WaitFor(Lists("10.0.0.1 weight " + number));
    for (const client::v1::InstanceList& list : subscriber->replies()) {
      EXPECT_THAT(Outline(list), Contains(::testing::MatchesRegex("10.0.0.1 weight [0-9]")))
          << "at revision " << list.revision() << ", as it left replica " << from;
    }
  }
};

TEST_P(NacosOutageTest, ItKeepsItsInstanceAndItsCacheThroughADeathAndADrain) {
  Release({{"pool", "8"}});
  AwaitReplicas();
  replica(1).Stop();
  NacosDriver& client = StartClient();
  EXPECT_EQ(client.Do("get", Config()), "pool=8\n");
  client.Do("listen", Config());
  client.Do("register", Instance());
  At(replica(0)).Subscribe()->WaitFor(Lists("10.0.0.1 weight 2"));
  client.Do("subscribe", Service());
  client.Await(app(), "10.0.0.1*2");

  ExpectMoves(client, 0, 1, &stack::Server::Kill);
  ExpectMoves(client, 1, 0, &stack::Server::Stop);

  replica(0).Kill();
  EXPECT_EQ(client.Do("get", Config()), "pool=5\n");
  EXPECT_THAT(client.Heard(kApplication), Not(Contains("")));
  EXPECT_THAT(client.Heard(app()), Each(HasSubstr("10.0.0.1*")));
}

FOR_EACH_NACOS_SDK(NacosOutageTest);

}  // namespace
}  // namespace serin::test
