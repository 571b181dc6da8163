#include "absl/strings/str_split.h"

#include "tests/e2e/production/production_test.h"

namespace serin::test {
namespace {

using testing::HasSubstr;

using MonitoringTest = ProductionTest;

std::string Promtool() {
  return Must(files::ProgramDirectory()).parent_path() / "promtool/promtool";
}

TEST_F(MonitoringTest, OneRequestIdRunsThroughTheLogsOfAllThreeServices) {
  Set({{"timeout", "a-value-for-no-log"}});
  const auto publish = [&](const std::string& id) {
    return Out(absl::StrCat(R"(curl -sSi --json '{"evenIfUnchanged": true, "name": ")", Name(),
                            R"("}' -H "authorization: Bearer $SERIN_TOKEN" -H 'x-request-id: )", id,
                            "' $SERIN_PORTAL_URL/serin.v1.ReleaseService/Publish"));
  };

  EXPECT_THAT(publish("deploy-42"), HasSubstr("x-request-id: deploy-42\r\n"));

  for (const stack::Server* server : {&portal(), &admin()}) {
    WaitForLog(*server, "request deploy-42: serin.v1.ReleaseService.Publish on \"" + Name() +
                            R"(" by "admin": OK)");
    EXPECT_THAT(LogOf(*server), testing::Not(HasSubstr("a-value-for-no-log")));
  }
  WaitForLog(replica(),
             absl::StrCat("request deploy-42: serving config revision ", LatestRevision()));

  const std::string headers = publish("not \"plain\"");
  const std::string made_up = headers.substr(headers.find("x-request-id: ") + 14, 16);
  EXPECT_THAT(made_up, testing::MatchesRegex("[0-9a-f]{16}"));
  WaitForLog(replica(), "request " + made_up);
}

TEST_F(MonitoringTest, ACommandThatAnOutageFailsNamesItsLineInTheLog) {
  postgres().Stop();

  const std::string error = Refusal("serin publish shop/dev");

  WaitForLog(portal(), error.substr(error.find("(request ") + 1, 24) +
                           ": authentication: DATABASE_UNAVAILABLE");
}

TEST_F(MonitoringTest, TheAdminServiceIsLiveWhileItWaitsForPostgreSql) {
  admin().Stop();
  postgres().Stop();

  Must(admin().Launch());

  ASSERT_TRUE(Eventually([&] { return HttpGet(admin(), "/healthz").status == 200; }));
  EXPECT_EQ(HttpGet(admin(), "/readyz").status, 503);
  EXPECT_EQ(Metric(admin(), "serin_ready"), 0);
  Start(postgres());
  EXPECT_TRUE(Eventually([&] { return HttpGet(admin(), "/readyz").status == 200; }));
  EXPECT_EQ(Metric(admin(), "serin_ready"), 1);
}

TEST_F(MonitoringTest, RolloutsAreCounted) {
  Release({{"timeout", "30"}});
  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  WatchClient& client = Connect("id: 'web-1' labels: 'canary'");
  const auto comes_to = [&](const std::string& series, double value) {
    return Eventually([&] { return Metric(admin(), series) == value; });
  };
  EXPECT_TRUE(comes_to(R"(serin_rollouts_ended_total{status="terminal"})", 0));

  Out("serin rollout start shop/dev@gray --steps 100 --bake 1h --liveness-only");
  EXPECT_TRUE(comes_to(R"(serin_rollouts{status="running"})", 1));
  client.ReportRejected("too short");

  EXPECT_TRUE(comes_to(R"(serin_rollouts_ended_total{status="terminal"})", 1));
  EXPECT_TRUE(comes_to(R"(serin_rollouts{status="running"})", 0));
}

TEST(AlertsTest, EachFiresForTroubleAndNoneWithout) {
  EXPECT_THAT(MustRun({Promtool(), "check", "rules", SourceFile("deploy/prometheus/alerts.yaml")}),
              HasSubstr("SUCCESS"));
  EXPECT_THAT(
      MustRun({Promtool(), "test", "rules", SourceFile("tests/e2e/production/alerts_test.yaml")}),
      HasSubstr("SUCCESS"));
}

TEST_F(MonitoringTest, TheAlertsUseOnlyMetricsThatServicesHave) {
  RestartWith(replica(), {"--snapshot_dir=" + scratch().string()});
  WaitUntil("a snapshot has been written",
            [&] { return Metric(replica(), R"(serin_snapshot_failing{stream="config"})") == 0; });
  const std::string exposed =
      HttpGet(replica(), "/metrics").body + HttpGet(admin(), "/metrics").body;

  // The tests of TLS look for the certificate's.
  const std::string used = Out("grep -o 'serin_[a-z_]*' " +
                               SourceFile("deploy/prometheus/alerts.yaml") + " | grep -v _tls_");
  for (const absl::string_view metric : absl::StrSplit(used, '\n', absl::SkipEmpty())) {
    EXPECT_TRUE(absl::StrContains(exposed, absl::StrCat("\n", metric))) << metric;
  }
}

}  // namespace
}  // namespace serin::test
