#include <optional>

#include "tests/e2e/clients/apollo_test.h"

namespace serin::test {
namespace {

using ApolloLimitsTest = ApolloTest;
using ApolloSettingsTest = PrivateApolloTest;

TEST_F(ApolloLimitsTest, HeadersPast64KiBAre431) {
  const std::string half = "X-Padding: " + std::string(32'000, 'x') + "\r\n";
  EXPECT_EQ(Get("/services/meta", half + half).status, 200);
  EXPECT_THAT(Get("/services/meta", half + half + half), IsHttpError(431, "65536"));
  EXPECT_THAT(Get("/services/meta", "X: " + std::string(200'000, 'x') + "\r\n"),
              IsHttpError(431, "65536"));
  EXPECT_THAT(Get("/services/meta?" + std::string(70'000, 'x')), IsHttpError(431, "65536"));
}

TEST_F(ApolloLimitsTest, ABodyPast64KiBIs413BeforeItIsSent) {
  HttpClient client = Dial();
  client.Ask("/services/meta", "Content-Length: 65536\r\n");
  client.Write(std::string(65'536, 'x'));
  EXPECT_EQ(client.Receive().status, 200);
  EXPECT_THAT(client.Get("/services/meta", "Content-Length: 65537\r\n"), IsHttpError(413, "65536"));
  EXPECT_TRUE(client.IsClosedNext());
}

TEST_F(ApolloLimitsTest, WhatIsNotHttpIs400) {
  HttpClient client = Dial();
  client.Write("hello\r\n\r\n");
  EXPECT_THAT(client.Receive(), IsHttpError(400, "not an HTTP/1.1 request"));
}

TEST_F(ApolloSettingsTest, APollWithNoNewsEndsIn304AndItsConnectionGoesOn) {
  RestartReplicaWith("--long_poll_timeout=1s");
  HttpClient client = Dial();
  EXPECT_EQ(
      client.Get(Notifications({{"application", -1}}, "appId=unknown&cluster=default")).status,
      304);
  EXPECT_EQ(client.Get("/notifications?cluster=default&appId=" + app()).status, 304);
  EXPECT_EQ(StatusOfReplica(replica()).polls, 0);
}

TEST_F(ApolloSettingsTest, AnIdleConnectionIsClosedButAHeldPollIsNot) {
  RestartReplicaWith("--http_idle_timeout=1s");
  HttpClient poll = Held(Notifications({{"application", -1}}));
  HttpClient silent = Dial();
  HttpClient unfinished = Dial();
  unfinished.Write("GET /services/meta HTTP/1.1\r\n");

  EXPECT_TRUE(silent.IsClosedNext());
  EXPECT_TRUE(unfinished.IsClosedNext());
  Release({{"timeout", "30"}});
  EXPECT_EQ(poll.Receive().status, 200);
}

TEST_F(ApolloSettingsTest, AConnectionPastTheLimitIs503UntilAnotherLeaves) {
  RestartReplicaWith("--http_max_connections=2");
  const HttpClient first = Dial();
  std::optional<HttpClient> second = Dial();

  EXPECT_THAT(Get("/services/meta"), IsHttpError(503, "the limit is 2 connections"));
  second.reset();
  EXPECT_TRUE(Eventually([&] { return Get("/services/meta").status == 200; }));
}

TEST_F(ApolloLimitsTest, ASettingOutOfRangeStopsTheStart) {
  for (const std::string flag :
       {"--long_poll_timeout=91s", "--long_poll_timeout=0", "--http_idle_timeout=inf",
        "--http_max_connections=0", "--signature_clock_skew=0"}) {
    ProcessSpec command = replica().command();
    command.arguments.push_back(flag);
    const Outcome outcome = RunProgram(command.arguments, {.environment = command.environment});
    EXPECT_EQ(outcome.exit_code, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr(flag.substr(0, flag.find('=')) + ": must be"));
  }
}

}  // namespace
}  // namespace serin::test
