// Gates that ask a real Prometheus.

#include <map>
#include <optional>

#include "tests/e2e/rollouts/gate_test.h"
#include "tests/e2e/rollouts/prometheus.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

// Prometheus has each client's `error_ratio`, which follows from the pool that it really runs with.
class PrometheusGateTest : public HealthGateTest {
 protected:
  // The ratio is 0.5 for a pool of 1, and otherwise the client's own.
  struct Member {
    std::string ip;
    double usual_ratio = 0;
  };

  void Scrape(const std::map<std::string, Member>& members) {
    for (const auto& [id, member] : members) {
      fleet_.Add(Options({.client_id = id, .ip = member.ip}));
    }
    AwaitWatching(static_cast<int>(members.size()));
    exporter_.AnswerWith([this, members](const http::Request&) {
      http::Response page;
      for (const auto& [id, member] : members) {
        const bool starved = fleet_.clients().at(id).GetInt("pool", 0) == 1;
        const bool is_v6 = absl::StrContains(member.ip, ':');
        absl::StrAppend(&page.body, "error_ratio{address=\"",
                        is_v6 ? "[" + member.ip + "]" : member.ip, ":80\"} ",
                        starved ? 0.5 : member.usual_ratio, "\n");
      }
      return page;
    });
    prometheus_.emplace(scratch(), exporter_.url());
    CreateGateEndpoint(prometheus_->url());
  }

  absl::Status TryQueryGate(const std::string& id, const std::string& query,
                            const std::string& bounds = "max: 0.05") const {
    return TryCreateGate(id, "kind: KIND_PROMETHEUS query: '" + query + "' " + bounds);
  }

  void TearDown() override {
    exporter_.Stop();
    HealthGateTest::TearDown();
  }

  static constexpr const char* kOnBranch = R"(error_ratio{address=~"${on_branch}:.*"})";
  static constexpr const char* kOffBranch = R"(error_ratio{address=~"${off_branch}:.*"})";

  HttpReceiver exporter_;
  std::optional<Prometheus> prometheus_;
};

TEST_F(PrometheusGateTest, ErrorsRollAChangeBackWithTheMeasuredValue) {
  PreparePool("1");
  Scrape({{"web-1", {"10.0.0.1"}}, {"web-2", {"10.0.0.2"}}});
  Must(TryQueryGate("errors", kOnBranch, "max: 0.05 interval { seconds: 1 }"));

  const std::string name =
      StartSteps("percents: [0.01, 100] bake { seconds: 3600 } gates: 'errors'");

  const v1::Verdict verdict = AwaitRollback(name, "gate errors: 0.5 is above 0.05");
  const v1::Verdict::Reading& reading = verdict.readings().at(0);
  EXPECT_EQ(reading.value(), 0.5);
  EXPECT_EQ(reading.max(), 0.05);
  EXPECT_EQ(reading.series(), 1);
  EXPECT_TRUE(reading.has_time());
  EXPECT_THAT(EventsOf(name), ::testing::Contains(::testing::ResultOf(
                                  [](const auto& event) { return event.verdict().DebugString(); },
                                  verdict.DebugString())));
  fleet_.AwaitPool("8");
  EXPECT_EQ(fleet_.Offered("1").size(), 1);
}

TEST_F(PrometheusGateTest, AHealthyBranchPassesWhateverTheErrorsOffIt) {
  PreparePool("16");
  Scrape({{"on-v4", {"10.0.0.1", 0.01}},
          {"on-v6", {"2001:db8::1", 0.02}},
          {"off-v4", {"10.0.0.11", 0.9}},
          {"off-v6", {"2001:db8::11", 0.8}},
          {"off-too", {"110.0.0.1", 0.7}}});
  Must(TryQueryGate("on", kOnBranch));
  Must(TryQueryGate("rest", kOffBranch, "min: 0.5"));

  const v1::Verdict verdict =
      AwaitPass(StartOneStep("clientIds: [on-v4, on-v6]", "bake: 1s, gates: ['on', rest]"));

  ASSERT_EQ(verdict.readings_size(), 2);
  EXPECT_EQ(verdict.readings(0).value(), 0.02);
  EXPECT_EQ(verdict.readings(0).series(), 2);
  EXPECT_EQ(verdict.readings(1).value(), 0.7);
  EXPECT_EQ(verdict.readings(1).series(), 3);
}

TEST_F(PrometheusGateTest, AQueryThatCouldNeverFailIsRefusedOnCreation) {
  PreparePool("16");
  Scrape({{"web-1", {"10.0.0.1"}}});

  EXPECT_THAT(TryQueryGate("typo", "sum(eror_ratio) or vector(0)"),
              FailsWith(reasons::kInvalidQuery, "no metric \"eror_ratio\""));
  EXPECT_THAT(TryQueryGate("syntax", "sum(error_ratio"),
              FailsWith(reasons::kInvalidQuery, "parse error"));
  EXPECT_THAT(TryQueryGate("range", "error_ratio[1m]"),
              FailsWith(reasons::kInvalidQuery, "rate()"));
  EXPECT_THAT(TryQueryGate("placeholder", R"(up{ip="${canaries}"})"),
              FailsWith(reasons::kInvalidField, "on_branch"));
  EXPECT_THAT(TryQueryGate("unbounded", "error_ratio", ""),
              FailsWith(reasons::kInvalidField, "min or a max"));
  EXPECT_THAT(TryStart("steps { gates: 'typo' }"), FailsWith(reasons::kNotFound, "no gates yet"));

  Must(TryQueryGate("errors", "sum by (job) (rate(error_ratio[1m] offset 5s)) / on (job) up"));
  EXPECT_THAT(Try<v1::UpdateGateRequest>("gate { name: 'apps/$app/gates/errors' query: 'erors' }"),
              FailsWith(reasons::kInvalidQuery, "no metric"));
}

TEST_F(PrometheusGateTest, NoSamplesOrNoPrometheusHoldsUntilTheTimeoutAndNeverPasses) {
  PreparePool("16");
  Scrape({{"web-1", {"10.0.0.1"}}});
  Must(TryQueryGate("idle", R"(error_ratio{route="/unused"})"));
  Must(TryQueryGate("nan", "error_ratio / error_ratio"));
  Must(TryQueryGate("errors", "error_ratio"));
  const auto run_with = [this](const std::string& gates) {
    const std::string name =
        StartSteps("percents: 100 bake { seconds: 1 } hold_timeout { seconds: 4 } gates: " + gates);
    v1::Verdict verdict = AwaitRollback(name, "inconclusive for 4s: gate ");
    EXPECT_EQ(verdict.baked().ShortDebugString(), "");
    return verdict;
  };

  const v1::Verdict idle = run_with("['errors', 'idle', 'nan']");
  EXPECT_THAT(idle.message(), HasSubstr("gate idle: the query has no samples"));
  EXPECT_EQ(idle.readings().at(0).outcome(), v1::Verdict::OUTCOME_HEALTHY);
  EXPECT_EQ(idle.readings().at(2).message(), "the query has no samples");

  prometheus_->Stop();
  EXPECT_THAT(run_with("'errors'").readings().at(0).message(), HasSubstr("no answer"));
  EXPECT_THAT(TryQueryGate("untried", "up"), FailsWith(reasons::kEndpointFailed, "force"));
}

TEST_F(PrometheusGateTest, ARangeNeverReachesBackBeforeTheStep) {
  Release({{"pool", "1"}});
  Scrape({{"web-1", {"10.0.0.1"}}});
  Must(TryQueryGate("worst", "max_over_time(error_ratio[1h])"));
  Release({{"pool", "8"}});
  fleet_.AwaitPool("8");
  exporter_.WaitFor(exporter_.requests().size() + 1);
  CreateBranch();
  Release({{"pool", "16"}}, "@gray");

  const v1::Verdict verdict =
      AwaitPass(StartSteps("percents: 100 bake { seconds: 2 } gates: 'worst'"));

  EXPECT_EQ(verdict.readings().at(0).value(), 0);
}

}  // namespace
}  // namespace serin::test
