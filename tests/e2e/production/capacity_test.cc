#include <sys/resource.h>

#include "client/stack/health.h"
#include "tests/e2e/production/production_test.h"
#include "tests/e2e/registry/discovery_client.h"
#include "tests/support/sockets.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

using CapacityTest = ProductionTest;

std::vector<files::Descriptor> Occupy(const std::string& address, int connections) {
  std::vector<files::Descriptor> sockets;
  sockets.reserve(connections);
  for (int i = 0; i < connections; ++i)
    sockets.push_back(ConnectToLoopback(std::stoi(address.substr(address.rfind(':') + 1))));
  return sockets;
}

TEST_F(CapacityTest, AStreamPastTheLimitIsRefusedUntilAnotherEnds) {
  Release({{"timeout", "30"}});
  RestartWith(replica(), {"--max_streams=1"});
  WatchClient& first = ConnectTo(replica());

  WatchClient& second = ConnectTo(replica());
  EXPECT_THAT(second.WaitForEnd(), FailsWith(reasons::kReplicaFull, "limit of 1 streams"));
  EXPECT_EQ(Metric(replica(), R"(serin_limit_refusals_total{limit="streams"})"), 1);

  EXPECT_THAT(Refusal("serin watch shop/dev --config " + replica().address()),
              testing::AllOf(HasSubstr("limit of 1 streams"), testing::Not(HasSubstr("reach"))));

  first.Disconnect();
  EXPECT_TRUE(Eventually([&] { return second.Reconnect(replica()).ok(); }));
  second.WaitFor("timeout", "30");
}

TEST_F(CapacityTest, TheRegistrysStreamsHaveTheLimitToo) {
  RestartWith(replica(), {"--max_streams=1"});
  const DiscoveryClient client(replica(), app());
  const auto holder = client.Hold("instance { address { port: 1 } }");
  const auto subscriber = client.Subscribe();
  WaitUntil("both are open", [&] {
    return Metric(replica(), R"(serin_watchers{kind="holder"})") +
               Metric(replica(), R"(serin_watchers{kind="subscriber"})") ==
           2;
  });

  EXPECT_THAT(client.Hold("instance { address { port: 2 } }")->WaitForEnd(),
              FailsWith(reasons::kReplicaFull));
  EXPECT_THAT(client.Subscribe()->WaitForEnd(), FailsWith(reasons::kReplicaFull));
}

TEST_F(CapacityTest, AGrpcConnectionPastTheLimitIsClosedUntilAnotherEnds) {
  RestartWith(replica(), {"--grpc_max_connections=3"});

  std::vector<files::Descriptor> sockets = Occupy(replica().address(), 10);
  EXPECT_TRUE(Eventually([&] {
    return Metric(replica(), R"(serin_limit_refusals_total{limit="connections"})") >= 7;
  }));

  sockets.clear();
  EXPECT_TRUE(Eventually([&] { return stack::IsServing(replica().address()); }));
}

TEST_F(CapacityTest, AFullReplicaStillAnswersItsProbesAndItsScraper) {
  RestartWith(replica(), {"--http_max_connections=1"});
  const std::vector<files::Descriptor> sockets = Occupy(replica().http_address(), 1);

  EXPECT_EQ(HttpGet(replica(), "/status").status, 503);
  EXPECT_EQ(HttpGet(replica(), "/healthz").status, 200);
  EXPECT_EQ(HttpGet(replica(), "/readyz").status, 200);
  EXPECT_EQ(Metric(replica(), R"(serin_limit_refusals_total{limit="connections"})"), 1);
}

TEST_F(CapacityTest, ConnectionsLeaveFilesForTheDatabase) {
  const WatchClient& client = ConnectTo(replica());
  const rlimit few{200, 200};
  ASSERT_EQ(prlimit(replica().id(), RLIMIT_NOFILE, &few, nullptr), 0);
  std::vector<files::Descriptor> sockets = Occupy(replica().address(), 300);
  EXPECT_THAT(HttpGet(replica(), "/status").status, testing::AnyOf(200, 503));

  Database().Run(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = "
      "'serin-config'");
  Release({{"timeout", "30"}});
  client.WaitFor("timeout", "30");

  sockets.clear();
  EXPECT_TRUE(Eventually([&] { return stack::IsServing(replica().address()); }));
}

TEST_F(CapacityTest, AnAddressPastItsRateIsRefusedOverEveryProtocol) {
  Release({{"timeout", "30"}});
  RestartWith(replica(), {"--max_requests_per_second=1"});

  HttpAnswer answer;
  WaitUntil("HTTP is refused", [&] {
    return (answer = HttpGet(replica(), "/configs/" + app() + "/default/application")).status ==
           429;
  });
  EXPECT_THAT(answer.body, HasSubstr("the limit is 1 requests a second"));
  EXPECT_TRUE(Eventually(
      [&] { return HasReason(ServedBy(replica(), 0).status(), reasons::kRateLimited); }));
  EXPECT_TRUE(Eventually([&] {
    return HasReason(DiscoveryClient(replica(), app()).Query().status(), reasons::kRateLimited);
  }));

  EXPECT_EQ(HttpGet(replica(), "/readyz").status, 200);
  EXPECT_EQ(Bash("curl -fsS --interface 127.0.0.2 http://" + replica().http_address() + "/status")
                .exit_code,
            0);
  EXPECT_TRUE(Eventually([&] { return ServedBy(replica(), 0).ok(); }));
}

TEST_F(CapacityTest, ATokenPastItsRateIsRefusedAndOthersAreNot) {
  const std::string others_token = NewUser(v1::ROLE_VIEWER);
  RestartWith(portal(), {"--max_calls_per_second=1"});

  EXPECT_TRUE(
      Eventually([&] { return HasReason(Try(v1::GetCallerRequest()), reasons::kRateLimited); }));
  EXPECT_THAT(As(others_token).Try(v1::GetCallerRequest()), IsOk());
  EXPECT_TRUE(Eventually([&] { return Try(v1::GetCallerRequest()).ok(); }));
}

}  // namespace
}  // namespace serin::test
