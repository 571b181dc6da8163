// Gates that ask a service of the user's.

#include "nlohmann/json.hpp"

#include "tests/e2e/rollouts/gate_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

// web-1 is about to be put on the branch, and web-2 is not.
class WebhookGateTest : public HealthGateTest {
 protected:
  void SetUp() override {
    HealthGateTest::SetUp();
    CreateGateEndpoint(check_.url("/smoke"), "headers: 'Authorization: Bearer s3cret'");
    Must(TryCreateGate("smoke", "kind: KIND_WEBHOOK interval { seconds: 1 }"));
    PreparePool("16");
    StartFleet(2);
  }

  std::string StartGated(const std::string& fields) const {
    return StartOneStep("clientIds: [web-1]", "gates: [smoke], " + fields);
  }

  HttpReceiver check_;
};

TEST_F(WebhookGateTest, IsToldWhoIsOnTheBranchAndLetsAHealthyStepPass) {
  check_.AnswerWith(200, R"({"healthy": true, "value": 0.25})");

  const std::string name = StartGated("bake: 1s");

  EXPECT_EQ(AwaitPass(name).readings().at(0).value(), 0.25);
  const http::Request last = check_.requests().back();
  EXPECT_EQ(last.target, "/smoke");
  EXPECT_EQ(last.Header("Authorization"), "Bearer s3cret");
  EXPECT_EQ(nlohmann::json::parse(last.body),
            (nlohmann::json{{"gate", "apps/" + app() + "/gates/smoke"},
                            {"rollout", name},
                            {"target", BranchNow().name()},
                            {"onBranch", {"10.0.0.1"}},
                            {"offBranch", {"10.0.0.2"}}}));
}

TEST_F(WebhookGateTest, FailsTheStepAtTheFirstBreachInTheMiddleOfTheBake) {
  const std::string name = StartGated("bake: 1h");
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.baked().seconds() >= 1; });

  check_.AnswerWith(200, R"({"healthy": false, "message": "checkout is down", "value": 7})");

  const v1::Verdict verdict = AwaitRollback(name, "gate smoke: HTTP 200, \"checkout is down\"");
  EXPECT_EQ(verdict.readings().at(0).value(), 7);
  fleet_.AwaitPool("8");
}

TEST_F(WebhookGateTest, IsAskedOnceMoreAtTheEndHoweverLongItsInterval) {
  Must(Try<v1::UpdateGateRequest>(
      "gate { name: 'apps/$app/gates/smoke' interval { seconds: 3600 } }"));
  check_.AnswerWith([asked = 0](const http::Request&) mutable {
    return http::Response{.status = ++asked == 1 ? 200 : 500};
  });

  const v1::Verdict verdict = AwaitRollback(StartGated("bake: 1s"), "gate smoke: HTTP 500");

  EXPECT_EQ(verdict.baked().seconds(), 1);
}

TEST_F(WebhookGateTest, OneThatCannotBeReachedHoldsTheStepUntilItIsBack) {
  check_.Stop();
  const std::string name = StartGated("bake: 1s");
  EXPECT_EQ(AwaitHold(name, "gate smoke: no answer").baked().ShortDebugString(), "");

  check_.Start();

  AwaitPass(name);
}

TEST_F(WebhookGateTest, OneThatNeverAnswersRollsBackAtTheTimeout) {
  check_.Hold();

  AwaitRollback(StartGated("bake: 1s, holdTimeout: 4s"),
                "inconclusive for 4s: gate smoke: waiting for its first answer");
}

TEST_F(WebhookGateTest, DeletingItChangesNothingForTheStepThatAsksIt) {
  const std::string name = StartGated("bake: 1h");
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.baked().nanos() > 0; });

  Must(Try<v1::DeleteGateRequest>("name: 'apps/$app/gates/smoke'"));
  check_.AnswerWith(500);

  AwaitRollback(name, "HTTP 500");
}

}  // namespace
}  // namespace serin::test
