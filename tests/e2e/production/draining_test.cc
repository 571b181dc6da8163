#include <csignal>

#include "client/stack/health.h"
#include "serin/client/v1/config.grpc.pb.h"
#include "serin/sdk/client.h"
#include "tests/e2e/production/production_test.h"

namespace serin::test {
namespace {

using DrainingTest = ProductionTest;

TEST_F(DrainingTest, WatchersLeaveAFewAtATimeAndAreServedUntilTheirTurn) {
  constexpr int kWatchers = 1000;
  // The replica must have it, or the first watchers would get it as a second response.
  Must(ServedBy(replica(), Release({{"timeout", "30"}}).revision()));
  const auto stub = client::v1::ConfigService::NewStub(rpc::OpenChannel(replica().address()));
  std::deque<grpc::ClientContext> contexts(kWatchers);
  std::vector<std::unique_ptr<
      grpc::ClientReaderWriter<client::v1::WatchRequest, client::v1::WatchResponse>>>
      streams;
  client::v1::WatchResponse response;
  for (grpc::ClientContext& context : contexts) {
    streams.push_back(stub->Watch(&context));
    ASSERT_TRUE(streams.back()->Write(Request<client::v1::WatchRequest>(
        "subscribe { client { app: '$app' } namespaces { name: 'application' } }")));
    ASSERT_TRUE(streams.back()->Read(&response));
  }
  Set({{"timeout", "5"}});

  replica().Signal(SIGTERM);
  WaitUntil("some have left", [&] { return StatusOfReplica(replica()).streams < kWatchers; });
  Publish();

  int served = 0;
  for (const auto& stream : streams) {
    while (stream->Read(&response)) ++served;
    EXPECT_EQ(stream->Finish().error_message(), "this replica is stopping; try another");
  }
  EXPECT_GT(served, 0);
  EXPECT_LT(served, kWatchers);
  EXPECT_TRUE(Eventually([&] { return replica().ExitCode() == 0; }));
}

TEST_F(DrainingTest, AReplicaIsNotReadyButServesDuringItsShutdownDelay) {
  Release({{"timeout", "30"}});
  RestartWith(replica(), {"--shutdown_delay=10m"});

  replica().Signal(SIGTERM);
  WaitUntil("it is not ready", [&] { return HttpGet(replica(), "/readyz").status == 503; });
  EXPECT_TRUE(Eventually([&] { return !stack::IsServing(replica().address()); }));
  EXPECT_EQ(HttpGet(replica(), "/healthz").status, 200);
  EXPECT_TRUE(stack::IsServing(replica().address(), "liveness"));
  EXPECT_EQ(Metric(replica(), "serin_ready"), 0);
  const WatchClient& client = ConnectTo(replica());
  Release({{"timeout", "5"}});
  client.WaitFor("timeout", "5");
  EXPECT_THAT(Out("curl -sSi http://" + replica().http_address() + "/status"),
              testing::HasSubstr("Connection: close"));

  replica().Signal(SIGTERM);
  EXPECT_TRUE(absl::IsUnavailable(client.WaitForEnd()));
}

TEST_F(DrainingTest, AnSdkClientMovesToTheOtherReplica) {
  Release({{"timeout", "30"}});
  const sdk::Client client(
      {.app = app(), .addresses = {replica(0).address(), replica(1).address()}, .cache = false});
  const size_t followed = client.connection().address == replica(0).address() ? 0 : 1;

  replica(followed).Stop();
  Release({{"timeout", "5"}});

  EXPECT_EQ(replica(followed).ExitCode(), 0);
  EXPECT_TRUE(Eventually([&] { return client.GetString("timeout") == "5"; }));
}

}  // namespace
}  // namespace serin::test
