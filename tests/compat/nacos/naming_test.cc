// Registering and subscribing, in an open environment.

#include <functional>

#include "tests/compat/nacos/scenario.h"

namespace serin::test {
namespace {

using NacosNamingTest = NacosScenario;

TEST_P(NacosNamingTest, RegistersSubscribesAndSeesAnOperatorsWeight) {
  // Go's and npm's clients ignore an empty list.
  const auto neighbour = Hold(Announce(2));
  const auto subscriber = At(replica()).Subscribe();
  NacosDriver& client = StartClient();

  client.Do("register", Instance());
  subscriber->WaitFor(Lists("10.0.0.1 weight 2", "10.0.0.2"));
  EXPECT_EQ(Must(GetInstance(1)).registration().lifetime(),
            SpeaksGrpc() ? v1::Instance::LIFETIME_STREAM : v1::Instance::LIFETIME_HEARTBEAT);
  client.Do("subscribe", Service());
  client.Await(app(), "10.0.0.1*2 10.0.0.2*1");

  Overlay(1, "set { weight: 7 }");
  client.Await(app(), "10.0.0.1*7 10.0.0.2*1");

  client.Do("deregister", Instance());
  client.Await(app(), "10.0.0.2*1");
  EXPECT_THAT(Listed(), Lists("10.0.0.2"));

  client.Do("register", Instance(3, /*is_ephemeral=*/false));
  EXPECT_EQ(Must(GetInstance(3)).registration().lifetime(), v1::Instance::LIFETIME_PERSISTENT);
  client.Do("deregister", Instance(3, /*is_ephemeral=*/false));
  subscriber->WaitFor(Lists("10.0.0.2"));
  EXPECT_THAT(client.complaints(), ::testing::IsEmpty());

  if (!SpeaksGrpc()) return;
  client.Do("register", Instance(4));
  subscriber->WaitFor(Lists("10.0.0.2", "10.0.0.4 weight 2"));
  client.Kill();
  subscriber->WaitFor(Lists("10.0.0.2"));
}

FOR_EACH_NACOS_SDK(NacosNamingTest);

using NacosHeartbeatTest = NacosStackTest;

TEST_F(NacosHeartbeatTest, TheyKeepAnInstanceAliveAndLeaveTheOverlayAlone) {
  NacosDriver& client = StartDriver(NacosSdk::kNpm);
  EXPECT_EQ(client.Do("status", {}), "UP");
  // Its first heartbeat comes after ten seconds, and the rest as it is told.
  nlohmann::json instance = Instance();
  instance["metadata"] = {{"zone", "北京 a&b"},
                          {"preserved.heart.beat.interval", "200"},
                          {"preserved.heart.beat.timeout", "2000"},
                          {"preserved.ip.delete.timeout", "600000"}};
  client.Do("register", instance);
  EXPECT_EQ(Overlay(1, "set { weight: 7 }").metadata().at("zone"), "北京 a&b");
  const auto is_healthy = [&] { return Must(GetInstance(1)).healthy(); };
  WaitUntil("it is missed", std::not_fn(is_healthy));

  WaitUntil("a heartbeat revives it", is_healthy);
  // It never registers again, so only a heartbeat can bring it back.
  const int64_t removed = Must(At(replica()).Deregister(AddressOf(1))).revision();
  At(replica()).Subscribe(absl::StrCat("revision: ", removed))->WaitFor(Lists("10.0.0.1 weight 7"));

  client.Kill();
  WaitUntil("it is missed again", std::not_fn(is_healthy));
}

}  // namespace
}  // namespace serin::test
