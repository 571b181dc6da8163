#include "admin-service/gates/judge.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace serin::admin {
namespace {

// Ten healthy SDK clients on each side, an evaluation every second, and a bake of ten.
class JudgeTest : public ::testing::Test {
 protected:
  static constexpr auto kHealthy = v1::Verdict::OUTCOME_HEALTHY;
  static constexpr auto kInconclusive = v1::Verdict::OUTCOME_INCONCLUSIVE;
  static constexpr auto kFailed = v1::Verdict::OUTCOME_FAILED;
  static constexpr auto kPassed = v1::Verdict::OUTCOME_PASSED;

  JudgeTest() {
    cohorts_.on.set_clients(10);
    cohorts_.off.set_clients(10);
    cohorts_.served = cohorts_.served_reporting = 10;
  }

  // Stops at a pass or a failure, as the stage does.
  v1::Verdict::Outcome LookFor(int seconds) {
    for (int i = 0; i < seconds; ++i) {
      verdict_ = Judge(criteria_, evidence_, memory_);
      evidence_.elapsed += absl::Seconds(1);
      if (verdict_.outcome() == kPassed || verdict_.outcome() == kFailed) break;
    }
    return verdict_.outcome();
  }

  void GateAnswers(v1::Verdict::Outcome outcome) {
    criteria_.gates = {"errors"};
    auto& probe = (*memory_.mutable_probes())["errors"];
    probe.mutable_reading()->set_outcome(outcome);
    probe.mutable_reading()->set_message("so it says");
    probe.set_asked_ms(absl::ToInt64Milliseconds(evidence_.elapsed));
  }

  int64_t baked() const { return verdict_.baked().seconds(); }

  GateCriteria criteria_{.bake = absl::Seconds(10), .hold_timeout = absl::Seconds(30)};
  Evidence evidence_{.replica_report_age = absl::ZeroDuration(), .period = absl::Seconds(1)};
  Cohorts& cohorts_ = evidence_.cohorts;
  internal::v1::HealthGateMemory memory_;
  v1::Verdict verdict_;
};

TEST_F(JudgeTest, PassesOnlyAfterTheWholeBake) {
  EXPECT_EQ(LookFor(11), kHealthy);
  EXPECT_EQ(LookFor(1), kPassed);
  EXPECT_EQ(verdict_.message(), "healthy for 10s with 10 clients on the branch");
  EXPECT_EQ(verdict_.off_branch().clients(), 10);
}

TEST_F(JudgeTest, ARejectionOutranksAFullBakeAndEveryDoubt) {
  LookFor(11);
  cohorts_.on.set_rejected(1);
  evidence_.replica_report_age.reset();

  EXPECT_EQ(LookFor(1), kFailed);
  EXPECT_EQ(verdict_.message(), "1 of 10 clients on the branch rejected it");
}

TEST_F(JudgeTest, ACanarysPodsCanHoldOrFailAStepWhoseClientsAreWell) {
  evidence_.pods = PodHealth{.ready = 2, .inconclusive_reason = "one is not ready"};
  EXPECT_EQ(LookFor(15), kInconclusive);
  EXPECT_EQ(baked(), 0);

  evidence_.pods = PodHealth{.ready = 2, .breach = "one keeps restarting"};
  EXPECT_EQ(LookFor(1), kFailed);
  EXPECT_EQ(verdict_.message(), "one keeps restarting");
}

TEST_F(JudgeTest, PodsMustBeSeenAfterTheBake) {
  evidence_.has_branch = false;
  evidence_.pods = PodHealth{.ready = 2, .age = absl::Seconds(5)};
  EXPECT_EQ(LookFor(13), kHealthy);

  evidence_.pods = PodHealth{.ready = 2};
  EXPECT_EQ(LookFor(1), kPassed);
  EXPECT_EQ(verdict_.message(), "healthy for 10s with 2 new pods ready");
}

TEST_F(JudgeTest, AStepWithNothingToWatchNeverPasses) {
  evidence_.has_branch = false;
  EXPECT_EQ(LookFor(100), kFailed);
}

TEST_F(JudgeTest, ToleratedRejectionsPassOnlyIfSomeClientRunsTheChange) {
  criteria_.max_rejections = 2;
  cohorts_.on.set_rejected(2);
  cohorts_.served = 0;
  EXPECT_EQ(LookFor(20), kInconclusive);
  cohorts_.served = 8;
  EXPECT_EQ(LookFor(20), kPassed);
}

TEST_F(JudgeTest, LossesMayExceedThoseOffTheBranchByTheMargin) {
  criteria_.loss_margin = 10;
  cohorts_.on.set_clients(100);
  cohorts_.off.set_clients(100);
  cohorts_.on.set_vanished(20);
  cohorts_.off.set_restarting(11);
  EXPECT_EQ(LookFor(5), kHealthy);

  // The outcome now turns on a single client off the branch.
  cohorts_.on.set_restarting(1);
  EXPECT_EQ(LookFor(5), kInconclusive);

  cohorts_.on.set_restarting(2);
  EXPECT_EQ(LookFor(3), kFailed);
  EXPECT_EQ(
      verdict_.message(),
      "22 of 100 clients on the branch vanished or kept restarting, against 11 of 100 off it");
}

TEST_F(JudgeTest, LossesOffTheBranchMayBeHeardOfALittleLater) {
  cohorts_.on.set_vanished(5);
  EXPECT_EQ(LookFor(2), kHealthy);
  cohorts_.off.set_vanished(5);
  EXPECT_EQ(LookFor(20), kPassed);
}

TEST_F(JudgeTest, OneLossOffTheBranchDoesNotExcuseSeveralOnIt) {
  cohorts_.off.set_clients(1);
  cohorts_.off.set_vanished(1);
  cohorts_.on.set_vanished(1);
  EXPECT_EQ(LookFor(5), kHealthy);

  cohorts_.on.set_vanished(3);
  EXPECT_EQ(LookFor(30), kInconclusive);
  EXPECT_EQ(LookFor(1), kFailed);
  EXPECT_THAT(verdict_.message(), ::testing::HasSubstr("may not explain its loss of 3 clients"));
}

TEST_F(JudgeTest, NothingExcusesLosingMostOfTheBranch) {
  cohorts_.on.set_vanished(6);
  cohorts_.off.set_vanished(10);
  EXPECT_EQ(LookFor(20), kInconclusive);
}

TEST_F(JudgeTest, AClientThatHasJustLeftPutsOffThePass) {
  cohorts_.leaving = 1;
  EXPECT_EQ(LookFor(20), kHealthy);
  cohorts_.leaving = 0;
  EXPECT_EQ(LookFor(1), kPassed);
}

TEST_F(JudgeTest, NoDoubtTurnsIntoAPassByWaiting) {
  const Evidence healthy = evidence_;
  const auto expect_timeout = [&](const std::string& why) {
    EXPECT_EQ(LookFor(30), kInconclusive);
    EXPECT_EQ(verdict_.message(), why);
    EXPECT_EQ(LookFor(1), kFailed);
    EXPECT_EQ(verdict_.message(), "inconclusive for 30s: " + why);
    EXPECT_EQ(baked(), 0);
    evidence_ = healthy;
    memory_.Clear();
  };

  evidence_.replica_report_age.reset();
  expect_timeout("no config replica is reporting");
  evidence_.replica_report_age = absl::Seconds(6);
  expect_timeout("a config replica has stopped reporting");
  cohorts_.stranded = 2;
  expect_timeout("a config replica was lost, and with it 2 clients");
  cohorts_.on.set_pending(1);
  expect_timeout("the change has yet to be taken by 1 client");
  cohorts_.served = 0;
  expect_timeout("no live client is on the branch");
  cohorts_.served_reporting = 0;
  expect_timeout("no client on the branch can reject it, and there is no gate to ask");
  GateAnswers(kInconclusive);
  expect_timeout("gate errors: so it says");
  expect_timeout("gate errors: waiting for its first answer");
}

TEST_F(JudgeTest, AHoldStopsTheBakeAndHoldsAddUp) {
  LookFor(4);
  cohorts_.stranded = 1;
  LookFor(20);
  cohorts_.stranded = 0;
  EXPECT_EQ(LookFor(2), kHealthy);
  EXPECT_EQ(baked(), 4);

  cohorts_.stranded = 1;
  EXPECT_EQ(LookFor(10), kInconclusive);
  EXPECT_EQ(LookFor(1), kFailed);
}

TEST_F(JudgeTest, TimeInWhichNobodyLookedIsNotBaked) {
  LookFor(1);
  evidence_.elapsed += absl::Hours(1);

  EXPECT_EQ(LookFor(1), kHealthy);
  EXPECT_EQ(baked(), 2);
}

TEST_F(JudgeTest, ANewcomerHoldsOnlyTheEndOfABake) {
  LookFor(1);
  cohorts_.on.set_pending(1);
  EXPECT_EQ(LookFor(10), kHealthy);
  EXPECT_EQ(LookFor(1), kInconclusive);
  cohorts_.on.set_pending(0);
  EXPECT_EQ(LookFor(1), kPassed);
}

TEST_F(JudgeTest, APassNeedsWordFromEverySourceAfterTheBake) {
  GateAnswers(kHealthy);
  EXPECT_EQ(LookFor(12), kHealthy);

  GateAnswers(kHealthy);
  evidence_.replica_report_age = absl::Seconds(4);
  EXPECT_EQ(LookFor(2), kHealthy);
  EXPECT_EQ(LookFor(1), kPassed);
}

TEST_F(JudgeTest, ClientsThatPollAreWatchedForLongEnoughToMissOne) {
  criteria_.liveness_only = true;
  cohorts_.served_reporting = 0;
  cohorts_.served_polling = 10;

  EXPECT_EQ(LookFor(20), kPassed);
  EXPECT_EQ(baked(), 12);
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

TEST_F(JudgeTest, RestartsPutOffNeitherTheTimeoutNorALoss) {
  const auto looks_until_failure = [this] {
    int looks = 1;
    for (; looks < 100 && LookFor(1) != kFailed; ++looks) RestartBake(memory_);
    return looks;
  };

  cohorts_.on.set_vanished(5);
  EXPECT_EQ(looks_until_failure(), 3);

  cohorts_ = {};
  memory_.Clear();
  EXPECT_EQ(looks_until_failure(), 31);
}

}  // namespace
}  // namespace serin::admin
