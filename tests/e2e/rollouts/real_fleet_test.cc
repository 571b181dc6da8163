// Forty of Apollo's clients, which come, go, crash and serve requests while a change goes out.

#include <optional>

#include "absl/strings/str_format.h"

#include "tests/e2e/core/cli_test.h"
#include "tests/e2e/rollouts/apollo_pods.h"
#include "tests/e2e/rollouts/gate_test.h"
#include "tests/e2e/rollouts/prometheus.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

template <typename Base>
class WithApolloPods : public CommandLineTest<WithHealthGates<Base>> {
 protected:
  static constexpr int kPods = 40;
  // Shorter than Apollo's clients allow, so each step bakes for 12 seconds.
  static constexpr const char* kQuickly = "bake { seconds: 1 } liveness_only: true";

  void StartPods(const std::string& change, ApolloPods::Fate dies = nullptr) {
    this->PreparePool(change);
    this->AwaitReplicas();
    pods_.emplace(this->replica().http_address(), this->app(), std::move(dies));
    pods_->Add(kPods);
    this->AwaitWatching(kPods);
  }

  ApolloPods& pods() { return pods_.value(); }

  // Calls `churn` every `period` until the rollout ends.
  v1::Rollout RunWhile(const std::string& name, absl::Duration period,
                       const std::function<void()>& churn) const {
    absl::Time due = absl::Now();
    v1::Rollout rollout;
    const auto has_ended = [&] {
      if (absl::Now() >= due) {
        churn();
        due += period;
      }
      rollout =
          Must(this->template Call<v1::Rollout, v1::GetRolloutRequest>("name: '" + name + "'"));
      return rollout.has_end_time();
    };
    EXPECT_TRUE(serin::WaitUntil(has_ended, 3 * kPatience)) << rollout.DebugString();
    return rollout;
  }

  void StopThoseWith(const std::string& pool) {
    const std::vector<ApolloPods::Pod> all = pods().pods();
    for (size_t i = 0; i < all.size(); ++i) {
      if (all[i].pool == pool) pods().Stop(i);
    }
  }

  void TearDown() override {
    pods_.reset();
    WithHealthGates<Base>::TearDown();
  }

 private:
  std::optional<ApolloPods> pods_;
};

using RealFleetTest = WithApolloPods<StackTest>;

TEST_F(RealFleetTest, AHarmlessChangeIsPromotedDuringARollingDeploy) {
  StartPods("16");
  size_t replaced = 0;

  const v1::Rollout rollout = RunWhile(StartSteps(kQuickly), absl::Seconds(1), [&] {
    pods().Add();
    pods().Stop(replaced++);
  });

  EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_SUCCEEDED) << rollout.message();
  EXPECT_GT(replaced, 30);
}

TEST_F(RealFleetTest, AHarmlessChangeIsPromotedThoughAScaleDownTakesItsOnlyClient) {
  StartPods("16");
  const std::string name = StartSteps(absl::StrCat("percents: 1 ", kQuickly));
  WaitUntil("one has it", [&] { return pods().CountWith("16") == 1; });

  StopThoseWith("16");
  for (size_t i = 0; i < 3; ++i) pods().Stop(i);

  AwaitPass(name);
}

TEST_F(RealFleetTest, AFatalChangeKillsTwoClientsAndNoMore) {
  StartPods("0", [](const std::string& pool, bool /*is_starting*/) { return pool == "0"; });

  AwaitRollback(StartSteps(kQuickly), "it followed the change to 1 more");

  EXPECT_EQ(pods().Reached("0"), 2);
}

TEST_F(RealFleetTest, AChangeThatNewPodsCannotStartWithIsRolledBack) {
  StartPods("0",
            [](const std::string& pool, bool is_starting) { return is_starting && pool == "0"; });
  const std::string name = StartSteps("percents: 50 bake { seconds: 3600 } liveness_only: true");

  RunWhile(name, absl::Seconds(1), [&] { pods().Add(); });

  AwaitRollback(name, "that started with the change failed to come up");
}

TEST_F(RealFleetTest, ClientsThatDieDuringAPauseRollItBack) {
  StartPods("16");
  const std::string name = StartSteps("percents: 10 bake { seconds: 3600 } liveness_only: true");
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.on_branch().clients() == 4; });
  const auto paused = Must(Call<v1::Rollout, v1::PauseRolloutRequest>("name: '" + name + "'"));
  EXPECT_FALSE(VerdictOf(paused).live());
  AwaitRollout(name, "it is watched", [](const v1::Rollout& run) { return run.watch().live(); });

  StopThoseWith("16");

  EXPECT_FALSE(
      AwaitRollback(name, "the watch failed it: 4 of 4 clients that got the change vanished")
          .live());
}

TEST_F(RealFleetTest, ClientsThatDieDuringAnApprovalRollItBack) {
  StartPods("16");
  const std::string name =
      StartPipeline("stages: [{type: gray, percent: 10}, type: manualJudgment, type: promote]");
  AwaitRollout(name, "four are watched",
               [](const v1::Rollout& run) { return run.watch().on_branch().clients() == 4; });

  StopThoseWith("16");

  AwaitRollback(name, "the watch failed it: 4 of 4 clients that got the change vanished");
}

TEST_F(RealFleetTest, AnApprovalJustAfterTheyDieDoesNotPromoteIt) {
  StartPods("16");
  const std::string name =
      StartPipeline("stages: [{type: gray, percent: 10}, type: manualJudgment, type: promote]");
  AwaitRollout(name, "four are watched",
               [](const v1::Rollout& run) { return run.watch().on_branch().clients() == 4; });

  StopThoseWith("16");
  Must(Try<v1::JudgeRolloutRequest>("decision: DECISION_APPROVE name: '" + name + "'"));

  AwaitRollback(name, "the watch failed it: 4 of 4 clients that got the change vanished");
}

// Prometheus scrapes what Spring Boot would export for each pod. A pool of 1 makes requests fail,
// and one of 2 makes them slow.
class MeasuredFleetTest : public WithApolloPods<PrivateStackTest> {
 protected:
  void StartMeasured(const std::string& change,
                     const std::string& metric = "http_server_requests_seconds") {
    StartPods(change);
    exporter_.AnswerWith([this, metric](const http::Request&) { return Scrape(metric); });
    prometheus_.emplace(scratch(), exporter_.url());
    CreateGateEndpoint(prometheus_->url());
    exporter_.WaitFor(8);
  }

  void TearDown() override {
    exporter_.Stop();
    WithApolloPods::TearDown();
  }

  std::atomic<bool> has_incident_ = false;
  HttpReceiver exporter_;
  std::optional<Prometheus> prometheus_;

 private:
  struct Counters {
    int good = 0;
    int failed = 0;
    int probes = 0;
    double seconds = 0;
  };

  http::Response Scrape(const std::string& metric) {
    http::Response page;
    for (const ApolloPods::Pod& pod : pods().pods()) {
      if (pod.pool.empty()) continue;
      Counters& counters = counters_[pod.ip];
      const int failed = pod.pool == "1" || has_incident_ ? 20 : 1;
      counters = {counters.good + 100 - failed, counters.failed + failed, counters.probes + 10'000,
                  counters.seconds + (pod.pool == "2" ? 30 : 10)};
      const auto add = [&](const char* suffix, const char* uri, int status, double value) {
        absl::StrAppendFormat(&page.body,
                              "%s_%s{instance=\"%s:8080\",uri=\"%s\",status=\"%d\"} %f\n", metric,
                              suffix, pod.ip, uri, status, value);
      };
      add("count", "/cart", 200, counters.good);
      add("count", "/cart", 500, counters.failed);
      add("count", "/actuator/health", 200, counters.probes);
      add("sum", "/cart", 200, counters.seconds);
    }
    return page;
  }

  std::map<std::string, Counters> counters_;
};

TEST_F(MeasuredFleetTest, AChangeThatOnlyRaisesErrorsIsCaughtWithNoQuery) {
  StartMeasured("1");
  EXPECT_THAT(TryStart("steps {}"), FailsWith(reasons::kGateNeeded));
  EXPECT_THAT(Out("serin env update dev --metrics shop --dry-run"),
              ::testing::ContainsRegex(
                  "shop +40 +0 +40 +http_server_requests_seconds_count by instance, every 1s"));
  EXPECT_THAT(TryStart("steps {}"), FailsWith(reasons::kGateNeeded));
  Out("serin env update dev --metrics shop");

  const v1::Verdict verdict = AwaitRollback(StartSteps(""), "errors rose from 1% to ");

  EXPECT_EQ(pods().Reached("1"), 2);
  EXPECT_EQ(verdict.suspects().at(0).trouble(), v1::Verdict::Suspect::TROUBLE_ERRORS);
  EXPECT_GT(verdict.series_size(), 1);
  EXPECT_THAT(Refusal("serin endpoint delete shop --yes"), HasSubstr("metrics of the environment"));
}

TEST_F(MeasuredFleetTest, OneThatSlowsRequestsIsCaughtInAnAppsOwnSeries) {
  StartMeasured("2", "checkout_seconds");
  Out("serin env update dev --metrics shop");
  EXPECT_THAT(Out("serin metrics find shop/dev"), HasSubstr("none found"));
  EXPECT_THAT(Refusal("serin metrics set shop --requests 'sum(up)'"),
              HasSubstr("not a metric's name"));

  Out(R"(serin metrics set shop --requests 'checkout_seconds_count{uri="/cart"}' --latency 'checkout_seconds{uri="/cart"}')");

  AwaitRollback(StartSteps(""), "mean latency rose from 100 ms to ");
}

TEST_F(MeasuredFleetTest, AnIncidentIsNotBlamedOnTheChangeBeforeOrAfterThePromotion) {
  StartMeasured("16");
  Out("serin env update dev --metrics shop");
  const std::string name = StartSteps("percents: 50 bake { seconds: 1 }");
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.baked().seconds() >= 2; });

  has_incident_ = true;
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.baked().seconds() >= 6; });
  has_incident_ = false;
  EXPECT_THAT(AwaitPass(name).message(), HasSubstr("latency 100 ms against 100 ms"));
  has_incident_ = true;

  const v1::Rollout watched = AwaitRollout(
      name, "the last watch is over",
      [](const v1::Rollout& run) { return run.last_watch() != v1::Rollout::LAST_WATCH_RUNNING; });
  EXPECT_EQ(watched.last_watch(), v1::Rollout::LAST_WATCH_ENDED) << watched.message();
  EXPECT_EQ(pods().CountWith("16"), kPods);
}

TEST_F(MeasuredFleetTest, WithoutPrometheusItHoldsAndNeverPasses) {
  StartMeasured("16");
  Out("serin env update dev --metrics shop");
  const std::string name =
      StartSteps("percents: 50 bake { seconds: 3600 } hold_timeout { seconds: 3 }");
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.on_branch().with_traffic() == 20; });

  prometheus_->Stop();

  AwaitRollback(name, "inconclusive for 3s: the clients' requests cannot be read");
  EXPECT_THAT(TryStart("steps {}"), FailsWith(reasons::kEndpointFailed, "cannot look for"));
  EXPECT_THAT(Notes("serin env update dev --metrics shop"), HasSubstr("hold until it answers"));
}

}  // namespace
}  // namespace serin::test
