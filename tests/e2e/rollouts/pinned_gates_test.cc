// A rollout asks its gates as they were when it was reviewed.

#include "tests/e2e/guards/guard_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

// The gate `errors` allows 0.01, and reads 0.5.
class PinnedGatesTest : public GuardTest {
 protected:
  void SetUp() override {
    GuardTest::SetUp();
    prometheus_.AnswerWith(
        200, R"({"status": "success", "data": {"resultType": "scalar", "result": [0, "0.5"]}})");
    Out("serin endpoint create shop " + prometheus_.url());
    CreateErrorsGate("0.01");
    RequireApprovals(1);
  }

  void CreateErrorsGate(const std::string& max) const {
    Out("serin gate create shop errors --prometheus shop --query 'vector(0.5)' --max " + max);
  }

  // Of a pipeline that waits for a judgment, and then asks the gate that a parameter names.
  v1::ChangeRequest OpenRollout(const std::string& target = "apps/$app/envs/dev") const {
    return Open(absl::StrCat("start_rollout { target: '", target, "' ", Source(R"(
      parameterConfig: [{name: gate}]
      stages:
        - {type: manualJudgment}
        - {type: healthGate, bake: 1s, gates: ["${parameters.gate}"]})"),
                             " parameters { key: 'gate' value: 'Errors' } }"));
  }

  v1::Rollout JudgeAndAwaitEnd(const v1::ChangeRequest& applied) const {
    const std::string& name = applied.results().at(0);
    WaitUntil("the judgment is taken", [&] {
      return Try<v1::JudgeRolloutRequest>("decision: DECISION_APPROVE name: '" + name + "'").ok();
    });
    return AwaitEnd(name);
  }

  HttpReceiver prometheus_;
};

TEST_F(PinnedGatesTest, LooseningAGateAfterTheApprovalDoesNotLetTheRolloutPass) {
  const v1::ChangeRequest request = OpenRollout();
  const std::string number = request.name().substr(request.name().rfind('/') + 1);
  EXPECT_THAT(Out("serin request show shop " + number),
              HasSubstr("Gate errors asks Prometheus at endpoint shop for \"vector(0.5)\", at "
                        "most 0.01"));
  const v1::ChangeRequest applied = Approve(request);

  Out("serin gate update shop errors --max 1e9");

  EXPECT_THAT(JudgeAndAwaitEnd(applied).message(), HasSubstr("0.5 is above 0.01"));
  EXPECT_THAT(Out("serin rollout show shop/dev 1"),
              HasSubstr("errors asks shop for vector(0.5), at most 0.01"));
}

TEST_F(PinnedGatesTest, NorDoesCreatingItAnewButARetryShowsAndAsksTheNewOne) {
  const v1::ChangeRequest applied = Approve(OpenRollout());

  Out("serin gate delete shop errors --yes");
  CreateErrorsGate("7");

  const v1::Rollout failed = JudgeAndAwaitEnd(applied);
  EXPECT_THAT(failed.message(), HasSubstr("0.5 is above 0.01"));
  const v1::ChangeRequest retry = Open("retry_rollout { name: '" + failed.name() + "' }");
  EXPECT_THAT(retry.effects(0).detail(), HasSubstr("at most 7"));
  EXPECT_EQ(JudgeAndAwaitEnd(Approve(retry)).status(), v1::Rollout::STATUS_SUCCEEDED);
}

TEST_F(PinnedGatesTest, ARequestIsStaleOnceItsGateIsNotWhatItShows) {
  const v1::ChangeRequest first = OpenRollout();
  Out("serin gate update shop errors --max 0.0100000001");
  EXPECT_EQ(Approve(first).state(), v1::ChangeRequest::STATE_STALE);

  const v1::ChangeRequest second = OpenRollout();
  Out("serin gate update shop errors --description 'Of checkouts'");
  EXPECT_EQ(Approve(second).state(), v1::ChangeRequest::STATE_APPLIED);
}

TEST_F(PinnedGatesTest, ARequestIsStaleOnceAFirstKeyHasChangedWhoCounts) {
  RequireApprovals(0);
  PrepareBranch({{"pool", "8"}}, {{"pool", "16"}});
  RequireApprovals(1);
  const v1::ChangeRequest request = OpenRollout(Name("@gray"));

  Must(Try<v1::CreateAccessKeyRequest>(
      "parent: 'apps/$app/envs/dev' access_key { mode: MODE_OBSERVE }"));

  EXPECT_EQ(Approve(request).state(), v1::ChangeRequest::STATE_STALE);
}

}  // namespace
}  // namespace serin::test
