#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

// The value of a series, or -1 if there is none.
double Scraped(const stack::Server& server, const std::string& series) {
  const std::vector<std::string> lines = absl::StrSplit(HttpGet(server, "/metrics").body, '\n');
  for (absl::string_view line : lines) {
    if (double value = 0;
        absl::ConsumePrefix(&line, series + " ") && absl::SimpleAtod(line, &value))
      return value;
  }
  return -1;
}

using MetricsTest = PrivateStackTest;

TEST_F(MetricsTest, RequestsAreCountedAndTimedByMethodAndOutcome) {
  Release({{"pool", "8"}});
  EXPECT_THAT(Try<v1::PublishRequest>("name: '$ns' etag: 'old'"), FailsWith(reasons::kStaleEtag));
  const std::string publish = R"({method="/serin.v1.ReleaseService/Publish",)";
  for (const stack::Server* server : {&portal(), &admin()}) {
    EXPECT_EQ(
        Scraped(*server, "serin_requests_total" + publish + R"(outcome="ok",protocol="grpc"})"), 1);
    EXPECT_EQ(Scraped(*server,
                      "serin_requests_total" + publish + R"(outcome="refused",protocol="grpc"})"),
              1);
    EXPECT_EQ(Scraped(*server, "serin_request_seconds_count" + publish + R"(protocol="grpc"})"), 2);
  }

  Served();
  HttpGet(replica(), "/configs/" + app() + "/default/application");
  HttpGet(replica(), "/made-up-by-a-client");
  EXPECT_EQ(
      Scraped(replica(), R"(serin_requests_total{method="/configs",outcome="ok",protocol="http"})"),
      1);
  EXPECT_GE(
      Scraped(
          replica(),
          R"(serin_request_seconds_count{method="/serin.client.v1.ConfigService/GetConfig",protocol="grpc"})"),
      1);
  EXPECT_THAT(HttpGet(replica(), "/metrics").body, ::testing::Not(::testing::HasSubstr("made-up")));

  postgres().Stop();
  EXPECT_FALSE(Try<v1::PublishRequest>("name: '$ns'").ok());
  EXPECT_EQ(
      Scraped(portal(), "serin_requests_total" + publish + R"(outcome="failed",protocol="grpc"})"),
      1);
}

TEST_F(MetricsTest, AReplicaShowsItsWatchersAndWhatTheyMakeOfARelease) {
  Release({{"pool", "8"}});
  WatchClient& client = Connect("id: 'web-1'");
  client.WaitFor("pool", "8");
  client.ReportApplied();
  WaitUntil("it has counted", [&] { return Scraped(replica(), "serin_applied_total") == 1; });
  const absl::Time start = absl::Now();
  const int64_t revision = Release({{"pool", "16"}}).revision();
  client.WaitFor("pool", "16");
  client.ReportApplied();
  client.ReportRejected("too large");

  WaitUntil("it has counted again",
            [&] { return Scraped(replica(), "serin_rejected_total") == 1; });
  CreateBranch();
  Release({{"pool", "32"}}, "@gray");
  // By the time that a later release has come, it has looked at that one.
  Release({{"other", "1"}});
  client.WaitFor("other", "1");
  SetRules({"percent: 100"});
  client.WaitFor("pool", "32");
  client.ReportApplied();
  WaitUntil("it has counted that", [&] { return Scraped(replica(), "serin_applied_total") == 3; });
  // Neither the first view nor the one that a rule brought came of a release.
  EXPECT_EQ(Scraped(replica(), "serin_publish_to_applied_seconds_count"), 1);
  EXPECT_THAT(Scraped(replica(), "serin_publish_to_applied_seconds_sum"),
              ::testing::AllOf(::testing::Gt(0),
                               ::testing::Lt(absl::ToDoubleSeconds(absl::Now() - start))));
  EXPECT_TRUE(Eventually([&] {
    return Scraped(replica(), R"(serin_watchers{kind="stream"})") == 1 &&
           Scraped(replica(), R"(serin_revision{stream="config"})") >
               static_cast<double>(revision) &&
           Scraped(replica(), R"(serin_replica_current_timestamp_seconds{stream="config"})") >
               absl::ToDoubleSeconds(start - absl::UnixEpoch());
  }));
}

}  // namespace
}  // namespace serin::test
