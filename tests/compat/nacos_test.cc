#include <csignal>
#include <optional>

#include "nlohmann/json.hpp"

#include "tests/compat/node.h"
#include "tests/e2e/registry/registry_test.h"

namespace serin::test {
namespace {

class NacosClientTest : public RegistryTest {
 protected:
  // It registers 10.0.0.1:80.
  Program& StartClient(nlohmann::json options,
                       const nlohmann::json& metadata = nlohmann::json::object()) {
    options["serverList"] = {replica(0).http_address(), replica(1).http_address()};
    const nlohmann::json plan{
        {"options", options},
        {"service", app()},
        {"instance", {{"ip", "10.0.0.1"}, {"port", 80}, {"weight", 2}, {"metadata", metadata}}}};
    return client_.emplace(Arguments{"node", SERIN_COMPAT_DIR "/nacos_client.js", plan.dump()},
                           WithNodePackagesOf("tests/compat"));
  }

 private:
  std::optional<Program> client_;
};

TEST_F(NacosClientTest, RegistersSubscribesSeesAnOperatorsWeightAndDeregisters) {
  // The client ignores an empty list.
  const auto neighbour = Hold(Announce(2));
  Program& client = StartClient({}, {{"zone", "北京 a&b"}});
  client.WaitForOutput("registered; the server is UP\n");
  client.WaitForOutput("hosts 10.0.0.1*2 10.0.0.2*1\n");
  EXPECT_EQ(Listed().instances().at(0).metadata().at("zone"), "北京 a&b");

  Overlay(1, "set { weight: 7 }");
  client.WaitForOutput("hosts 10.0.0.1*7 10.0.0.2*1\n");

  client.Signal(SIGUSR2);
  client.WaitForOutput("hosts 10.0.0.2*1\n");
  EXPECT_THAT(Listed(), Lists("10.0.0.2"));
  EXPECT_EQ(client.err(), "");
}

TEST_F(NacosClientTest, ItsHeartbeatsKeepItAliveAndLeaveTheOverlayAlone) {
  // Its first heartbeat comes after ten seconds, and the rest as it is told.
  Program& client = StartClient({}, {{"preserved.heart.beat.interval", "200"},
                                     {"preserved.heart.beat.timeout", "2000"},
                                     {"preserved.ip.delete.timeout", "600000"}});
  client.WaitForOutput("registered");
  Overlay(1, "set { weight: 7 }");
  const auto is_healthy = [&] { return Must(GetInstance(1)).healthy(); };
  WaitUntil("it is missed", std::not_fn(is_healthy));

  WaitUntil("a heartbeat revives it", is_healthy);
  // It never registers again, so only a heartbeat can bring it back.
  const int64_t removed = Must(At(replica()).Deregister(AddressOf(1))).revision();
  At(replica()).Subscribe(absl::StrCat("revision: ", removed))->WaitFor(Lists("10.0.0.1 weight 7"));

  client.Signal(SIGKILL);
  WaitUntil("it is missed again", std::not_fn(is_healthy));
}

TEST_F(NacosClientTest, ItProvesAnAccessKeyByItsSignatureOrItsPassword) {
  const std::string secret = EnforceKey();

  EXPECT_EQ(StartClient({{"ak", app()}, {"sk", "wrong"}}).Wait().exit_code, 1);
  EXPECT_THAT(GetService(), FailsWith(reasons::kNotFound));

  StartClient({{"ak", app()}, {"sk", secret}}).WaitForOutput("hosts 10.0.0.1*2\n");
  StartClient({{"username", app()}, {"password", secret}}).WaitForOutput("hosts 10.0.0.1*2\n");
}

}  // namespace
}  // namespace serin::test
