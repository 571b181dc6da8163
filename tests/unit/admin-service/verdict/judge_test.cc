#include "admin-service/verdict/judge.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace serin::admin::verdict {
namespace {

// Ten healthy SDK clients on each side, an evaluation every second, and a bake of ten.
class JudgeTest : public ::testing::Test {
 protected:
  static constexpr auto kHealthy = v1::Verdict::OUTCOME_HEALTHY;
  static constexpr auto kInconclusive = v1::Verdict::OUTCOME_INCONCLUSIVE;
  static constexpr auto kFailed = v1::Verdict::OUTCOME_FAILED;
  static constexpr auto kPassed = v1::Verdict::OUTCOME_PASSED;

  JudgeTest() {
    on().set_clients(10);
    found().verdict.mutable_off_branch()->set_clients(10);
    found().served = found().witnesses = 10;
  }

  // Stops at a pass or a failure, as the stage does.
  v1::Verdict::Outcome LookFor(int seconds) {
    for (int i = 0; i < seconds; ++i) {
      verdict_ = Judge(criteria_, situation_, memory_);
      situation_.elapsed += absl::Seconds(1);
      if (verdict_.outcome() == kPassed || verdict_.outcome() == kFailed) break;
    }
    return verdict_.outcome();
  }

  void GateAnswers(v1::Verdict::Outcome outcome) {
    criteria_.gates = {"errors"};
    auto& probe = (*memory_.mutable_probes())["errors"];
    probe.mutable_reading()->set_outcome(outcome);
    probe.mutable_reading()->set_message("so it says");
    probe.set_asked_ms(absl::ToInt64Milliseconds(situation_.elapsed));
  }

  int64_t baked() const { return verdict_.baked().seconds(); }

  Criteria criteria_{.bake = absl::Seconds(10), .hold_timeout = absl::Seconds(30)};
  Situation situation_{
      .period = absl::Seconds(1), .clients = Finding(), .replica_report_age = absl::ZeroDuration()};
  Finding& found() { return situation_.clients.value(); }
  v1::Verdict::Cohort& on() { return *found().verdict.mutable_on_branch(); }
  internal::v1::HealthGateMemory memory_;
  v1::Verdict verdict_;
};

TEST_F(JudgeTest, PassesOnlyAfterTheWholeBake) {
  EXPECT_EQ(LookFor(11), kHealthy);
  EXPECT_EQ(LookFor(1), kPassed);
  EXPECT_EQ(verdict_.message(), "healthy for 10s with 10 clients on the branch");
  EXPECT_EQ(verdict_.off_branch().clients(), 10);
}

TEST_F(JudgeTest, ABreachOutranksAFullBakeAndEveryDoubt) {
  LookFor(11);
  found().breach = "1 of 10 clients on the branch rejected it";
  situation_.replica_report_age.reset();

  EXPECT_EQ(LookFor(1), kFailed);
  EXPECT_EQ(verdict_.message(), "1 of 10 clients on the branch rejected it");
}

TEST_F(JudgeTest, ACanarysPodsCanHoldOrFailAStepWhoseClientsAreWell) {
  situation_.pods = PodHealth{.ready = 2, .inconclusive_reason = "one is not ready"};
  EXPECT_EQ(LookFor(15), kInconclusive);
  EXPECT_EQ(baked(), 0);

  situation_.pods = PodHealth{.ready = 2, .breach = "one keeps restarting"};
  EXPECT_EQ(LookFor(1), kFailed);
  EXPECT_EQ(verdict_.message(), "one keeps restarting");
}

TEST_F(JudgeTest, PodsMustBeSeenAfterTheBake) {
  situation_.clients.reset();
  situation_.pods = PodHealth{.ready = 2, .age = absl::Seconds(5)};
  EXPECT_EQ(LookFor(13), kHealthy);

  situation_.pods = PodHealth{.ready = 2};
  EXPECT_EQ(LookFor(1), kPassed);
  EXPECT_EQ(verdict_.message(), "healthy for 10s with 2 new pods ready");
}

TEST_F(JudgeTest, AStepWithNothingToWatchNeverPasses) {
  situation_.clients.reset();
  EXPECT_EQ(LookFor(100), kFailed);
}

TEST_F(JudgeTest, ToleratedRejectionsPassOnlyIfSomeClientRunsTheChange) {
  on().set_rejected(2);
  found().served = 0;
  EXPECT_EQ(LookFor(20), kInconclusive);
  found().served = 8;
  EXPECT_EQ(LookFor(20), kPassed);
}

TEST_F(JudgeTest, AClientThatHasJustLeftPutsOffThePass) {
  found().leaving = 3;
  EXPECT_EQ(LookFor(20), kHealthy);
  found().leaving = 0;
  EXPECT_EQ(LookFor(1), kPassed);
}

TEST_F(JudgeTest, NoDoubtTurnsIntoAPassByWaiting) {
  const Situation healthy = situation_;
  const auto expect_timeout = [&](const std::string& why) {
    EXPECT_EQ(LookFor(30), kInconclusive);
    EXPECT_EQ(verdict_.message(), why);
    EXPECT_EQ(LookFor(1), kFailed);
    EXPECT_EQ(verdict_.message(), "inconclusive for 30s: " + why);
    EXPECT_EQ(baked(), 0);
    situation_ = healthy;
    memory_.Clear();
  };

  situation_.replica_report_age.reset();
  expect_timeout("no config replica is reporting");
  situation_.replica_report_age = absl::Seconds(6);
  expect_timeout("a config replica has stopped reporting");
  found().stranded = 2;
  expect_timeout("a config replica was lost, and with it 2 clients");
  on().set_pending(1);
  expect_timeout("the change has yet to be taken by 1 client");
  found().suspicion = "errors rose";
  expect_timeout("in doubt: errors rose");
  situation_.traffic_trouble = "no answer";
  expect_timeout("the clients' requests cannot be read: no answer");
  found().served = 0;
  expect_timeout("no live client is on the branch");
  found().witnesses = 0;
  found().warming_up = 1;
  expect_timeout("the clients that have started with the change are warming up");
  found().witnesses = 0;
  found().need_restart = 1;
  expect_timeout(
      "the change takes a restart, and no client has started with it; restart one that is on the "
      "branch, under the same id");
  found().witnesses = 0;
  expect_timeout(
      "no client on the branch can reject it or has measured requests, and there is no gate to "
      "ask");
  GateAnswers(kInconclusive);
  expect_timeout("gate errors: so it says");
  expect_timeout("gate errors: waiting for its first answer");
}

TEST_F(JudgeTest, AHoldStopsTheBakeAndHoldsAddUp) {
  LookFor(4);
  found().stranded = 1;
  LookFor(20);
  found().stranded = 0;
  EXPECT_EQ(LookFor(2), kHealthy);
  EXPECT_EQ(baked(), 4);

  found().stranded = 1;
  EXPECT_EQ(LookFor(10), kInconclusive);
  EXPECT_EQ(LookFor(1), kFailed);
}

TEST_F(JudgeTest, TimeInWhichNobodyLookedIsNotBaked) {
  LookFor(1);
  situation_.elapsed += absl::Hours(1);

  EXPECT_EQ(LookFor(1), kHealthy);
  EXPECT_EQ(baked(), 2);
}

TEST_F(JudgeTest, ANewcomerHoldsOnlyTheEndOfABake) {
  LookFor(1);
  on().set_pending(1);
  EXPECT_EQ(LookFor(10), kHealthy);
  EXPECT_EQ(LookFor(1), kInconclusive);
  on().set_pending(0);
  EXPECT_EQ(LookFor(1), kPassed);
}

TEST_F(JudgeTest, APassNeedsWordFromEverySourceAfterTheBake) {
  GateAnswers(kHealthy);
  EXPECT_EQ(LookFor(12), kHealthy);

  GateAnswers(kHealthy);
  situation_.replica_report_age = absl::Seconds(4);
  EXPECT_EQ(LookFor(2), kHealthy);
  EXPECT_EQ(LookFor(1), kPassed);
}

TEST_F(JudgeTest, ClientsThatPollAreWatchedForLongEnoughToMissOne) {
  criteria_.liveness_only = true;
  found().witnesses = 0;
  found().served_polling = 10;

  EXPECT_EQ(LookFor(20), kPassed);
  EXPECT_EQ(baked(), 12);
}

TEST_F(JudgeTest, ABakeIsLongEnoughForSomeSamples) {
  situation_.sample_interval = absl::Seconds(15);

  EXPECT_EQ(LookFor(100), kPassed);
  EXPECT_EQ(baked(), 75);
}

TEST_F(JudgeTest, BetweenStepsALackOfEvidenceIsNoDoubtButASuspicionMustBeSettled) {
  const auto meanwhile = [this](int seconds_later) {
    situation_.elapsed += absl::Seconds(seconds_later);
    return JudgeMeanwhile(criteria_, situation_, memory_).outcome();
  };
  found().served = 0;
  EXPECT_EQ(meanwhile(1000), kHealthy);
  found().suspicion = "errors rose";
  EXPECT_EQ(meanwhile(1000), kInconclusive);
  EXPECT_EQ(meanwhile(29), kInconclusive);
  EXPECT_EQ(meanwhile(1), kFailed);
}

TEST_F(JudgeTest, ARestartForgetsTheBakeAndTheReadings) {
  GateAnswers(kHealthy);
  LookFor(12);

  RestartBake(memory_);

  EXPECT_EQ(LookFor(1), kInconclusive);
  GateAnswers(kHealthy);
  EXPECT_EQ(LookFor(1), kHealthy);
  EXPECT_EQ(baked(), 0);
}

TEST_F(JudgeTest, RestartsPutOffNotTheTimeout) {
  const auto looks_until_failure = [this] {
    int looks = 1;
    for (; looks < 100 && LookFor(1) != kFailed; ++looks) RestartBake(memory_);
    return looks;
  };

  found() = {};
  memory_.Clear();
  EXPECT_EQ(looks_until_failure(), 31);
}

}  // namespace
}  // namespace serin::admin::verdict
