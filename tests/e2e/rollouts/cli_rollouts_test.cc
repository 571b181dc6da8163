#include <csignal>

#include "tests/e2e/rollouts/cli_rollout_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class CliRolloutTest : public WithRolloutCommands<StackTest> {
 protected:
  // Two stages that wait for a judgment, side by side.
  void WriteJudgments() const {
    WriteFile("ask.yaml",
              "stages:\n"
              "  - {refId: ops, type: manualJudgment, requisiteStageRefIds: []}\n"
              "  - {refId: the boss, type: manualJudgment, requisiteStageRefIds: []}\n");
  }
};

TEST_F(CliRolloutTest, AGoodChangeReachesEveryoneAndIsPromoted) {
  PrepareBranch("16");

  const Outcome run =
      Attempt("serin rollout start shop/dev@gray --steps 10,50,100 --bake 1s --wait -m 'bigger'");

  ASSERT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("Started rollout 1 of shop/dev, on release 1 of shop/dev@"),
                             HasSubstr("it succeeded")));
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("50%"), HasSubstr("healthy for 1s"), Not(HasSubstr("\x1b"))));
  AwaitPoolEverywhere("16");
  EXPECT_THAT(History().at(0).message(), HasSubstr("bigger"));
  // The branch has ended, and is still found.
  EXPECT_THAT(Out("serin rollout list shop/dev@gray"), ContainsRegex("\n1 +shop/dev@.* succeeded"));
  EXPECT_THAT(Out("serin rollout show shop/dev@gray --wait"),
              HasSubstr("baked 1s of 1s, 3 on the branch, 0 off it"));
  EXPECT_THAT(Refusal("serin rollout abort shop/dev"), HasSubstr("rollout 1 of shop/dev"));
}

TEST_F(CliRolloutTest, ABadChangeIsRolledBackExplainedAndRetriedOnceFixed) {
  PrepareBranch("0");

  const Outcome run =
      Attempt("serin rollout start shop/dev@gray --steps 10,50,100 --bake 1s --wait");

  ASSERT_EQ(run.exit_code, 1) << run;
  const auto names_the_client = ContainsRegex(
      R"(web-[123] \(127.0.0.1\) rejected it: .*the pool is \\u001b\[2Jempty\\nreally)");
  EXPECT_THAT(run.err, AllOf(names_the_client, Not(HasSubstr("\x1b")),
                             HasSubstr("error: rollout 1 of shop/dev was rolled back: "),
                             HasSubstr("is kept"), HasSubstr("`serin rollout retry shop/dev 1`")));
  EXPECT_EQ(Out("serin branch rules shop/dev@gray"), "none\n");
  const Outcome shown = Attempt("serin rollout show shop/dev 1 --wait --events --source");
  EXPECT_EQ(shown.exit_code, 1);
  EXPECT_THAT(shown.out, AllOf(names_the_client, HasSubstr("terminal (rolled back)"),
                               HasSubstr("not started"), ContainsRegex("succeeded .* done"),
                               HasSubstr("Z  stage "), HasSubstr("type: healthGate")));

  const Outcome again = Attempt("serin rollout retry shop/dev 1 --wait --json");
  EXPECT_EQ(again.exit_code, 1);
  EXPECT_EQ(nlohmann::json::parse(again.out).at("status"), "STATUS_TERMINAL");

  Release({{"pool", "4"}}, "@gray");
  const nlohmann::json fixed = Json("serin rollout retry shop/dev@gray --wait --json");
  EXPECT_EQ(fixed.at("status"), "STATUS_SUCCEEDED");
  EXPECT_EQ(fixed.at("retryOf"), "apps/shop/envs/dev/rollouts/2");
  AwaitPoolEverywhere("4");
}

TEST_F(CliRolloutTest, WithNoClientsItHoldsAndSaysWhyItGaveUp) {
  PrepareBranch("16", /*clients=*/0);
  const Outcome run = Attempt("serin rollout start shop/dev@gray --timeout 1s --wait");
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, ContainsRegex("error: .*inconclusive for 1s"));
}

TEST_F(CliRolloutTest, WhereNoClientCanRejectItNeedsAGateOrLeaveToGoWithout) {
  PrepareBranch("16", /*clients=*/0);
  Connect("id: 'silent'");
  AwaitListed("silent", app() + "/dev");
  Set({{"pool", "32"}}, "@gray");

  EXPECT_THAT(Refusal("serin rollout start shop/dev@gray"), HasSubstr("--liveness-only"));
  EXPECT_THAT(Notes("serin rollout start shop/dev@gray --liveness-only"),
              HasSubstr("warning: the branch has unpublished edits"));
  Out("serin rollout abort shop/dev");
}

TEST_F(CliRolloutTest, IsPausedResumedAndAborted) {
  PrepareBranch("16");
  EXPECT_THAT(Notes("serin rollout start shop/dev@gray --steps '100%' --bake 1h"),
              HasSubstr("Follow it with `serin rollout show shop/dev 1 --wait`"));
  AwaitPoolEverywhere("16");
  EXPECT_THAT(Out("serin branch show shop/dev@gray"), HasSubstr("serin rollout show shop/dev 1"));
  EXPECT_THAT(Out("serin branch list shop/dev"), ContainsRegex("active +1 +1 +100%"));
  EXPECT_THAT(Refusal("serin branch promote shop/dev@gray"),
              AllOf(HasSubstr("rollout 1 of shop/dev"), HasSubstr("serin rollout")));

  EXPECT_THAT(Notes("serin rollout pause shop/dev -m 'lunch'"),
              HasSubstr("`serin rollout resume shop/dev 1`"));
  EXPECT_EQ(StatusOf("shop/dev"), "STATUS_PAUSED");
  Program waiting = InBackground("serin rollout resume apps/shop/envs/dev/rollouts/1 --wait");
  waiting.WaitForOutput("Resumed rollout 1");
  EXPECT_EQ(Json("serin rollout list shop --active --json").at(0).at("status"), "STATUS_RUNNING");

  EXPECT_THAT(Out("serin rollout abort shop/dev -m 'second thoughts'"),
              HasSubstr("Rolled back rollout 1 of shop/dev"));
  EXPECT_EQ(StatusOf("shop/dev"), "STATUS_CANCELED");
  AwaitPoolEverywhere("8");
  const Outcome waited = waiting.Wait();
  EXPECT_EQ(waited.exit_code, 1);
  EXPECT_THAT(waited.err, AllOf(HasSubstr("second thoughts"), Not(HasSubstr("lunch"))));
  EXPECT_THAT(Json("serin rollout show shop/dev --events --json").at("events").dump(),
              HasSubstr("lunch"));
  EXPECT_EQ(Json("serin rollout abort shop/dev --json").at("status"), "STATUS_CANCELED");
  EXPECT_EQ(Out("serin rollout list shop --active --json"), "[]\n");
}

TEST_F(CliRolloutTest, SaysHowToApproveAndGoesOnWhenItIs) {
  WriteJudgments();
  Program waiting = InBackground("serin rollout start shop/dev --file ask.yaml --wait");
  waiting.WaitForOutput(ForThisApp("`serin rollout approve shop/dev 1 --stage ops`"));
  waiting.WaitForOutput(ForThisApp("`serin rollout approve shop/dev 1 --stage 'the boss'`"));

  EXPECT_THAT(Refusal("serin rollout approve shop/dev"), HasSubstr("the boss"));
  Out("serin rollout approve shop/dev 1 --stage 'the boss' -m 'fine by me'");
  EXPECT_THAT(Out("serin rollout approve shop/dev --wait"), HasSubstr("it succeeded"));

  const Outcome waited = waiting.Wait();
  EXPECT_EQ(waited.exit_code, 0);
  EXPECT_THAT(waited.err, HasSubstr("fine by me"));
}

TEST_F(CliRolloutTest, ARejectionFailsIt) {
  WriteJudgments();
  Out("serin rollout start shop/dev --file - < ask.yaml");
  AwaitShown("shop/dev", "--stage ops");

  Out(R"(serin rollout reject shop/dev --stage ops -m $'not\e[2J today')");

  const Outcome waited = Attempt("serin rollout show shop/dev --wait");
  EXPECT_EQ(waited.exit_code, 1);
  EXPECT_THAT(waited.err, AllOf(HasSubstr(" today"), Not(HasSubstr("branch")),
                                HasSubstr("Run it again with `serin rollout retry shop/dev 1`")));
  EXPECT_THAT(waited.out + waited.err, Not(HasSubstr("\x1b")));
}

TEST_F(CliRolloutTest, NeverGuessesBetweenActiveRollouts) {
  EXPECT_THAT(Refusal("serin rollout show shop/dev"), HasSubstr("has had no rollout"));
  Release({{"pool", "8"}});
  CreateNamespace("db");
  Release({{"pool", "8"}}, "dev/default/db");
  for (const std::string place : {"@one", "dev/default/db@two"}) {
    CreateBranch(place);
    Release({{"pool", "9"}}, place);
  }
  Out("serin rollout start shop/dev@one; serin rollout start shop/dev/default/db@two");

  EXPECT_THAT(Refusal("serin rollout abort shop/dev"),
              HasSubstr("2 (shop/dev/default/db@two), 1 (shop/dev@one)"));
  EXPECT_THAT(Refusal("serin rollout abort shop/dev@one 2"), HasSubstr("has no rollout 2"));
  EXPECT_THAT(Refusal("serin rollout abort shop"), HasSubstr("name the environment"));
  EXPECT_EQ(Json("serin rollout list shop/dev --active --json").size(), 2);

  // An active one comes before a later one that has ended.
  EXPECT_THAT(Out("serin rollout abort shop/dev/default/db"), HasSubstr("rollout 2 "));
  EXPECT_THAT(Out("serin rollout abort shop/dev"), HasSubstr("rollout 1 "));
  EXPECT_THAT(Out("serin rollout show shop/dev"), ContainsRegex("Rollout: +2 of shop/dev"));
}

TEST_F(CliRolloutTest, ADryRunPrintsAPipelineThatCanBeSavedAndRun) {
  PrepareBranch("16", /*clients=*/1);
  Out("serin rollout start shop/dev@gray --steps '25% 100%' --bake 1s --dry-run > plan.yaml");
  EXPECT_THAT(Out("cat plan.yaml"), HasSubstr("25"));
  EXPECT_EQ(Out("serin rollout list shop --json"), "[]\n");

  Out("serin pipeline save shop plan.yaml");
  const nlohmann::json ran =
      Json("serin rollout start shop/dev@gray --pipeline plan --wait --json");

  EXPECT_EQ(ran.at("pipeline"), "apps/shop/pipelines/plan");
  AwaitPoolEverywhere("16");
}

TEST_F(CliRolloutTest, AMistakeStartsNothing) {
  PrepareBranch("16", /*clients=*/0);
  const auto refusal = [this](const std::string& arguments) {
    return Refusal("serin rollout start " + arguments);
  };
  EXPECT_THAT(refusal("shop/dev"), HasSubstr("needs a branch, as in shop/dev@gray"));
  EXPECT_THAT(refusal("shop/dev/default/db --pipeline p"), HasSubstr("needs a branch"));
  EXPECT_THAT(refusal("shop/dev@gray --steps ten"), HasSubstr("--steps: \"ten\""));
  EXPECT_THAT(refusal("shop/dev@gray --steps 50,10"), HasSubstr("error: "));
  EXPECT_THAT(refusal("shop/dev@gray --bake 5"), HasSubstr("--bake: \"5\" is not a duration"));
  EXPECT_THAT(refusal("shop/dev@gray --gate nope"),
              AllOf(HasSubstr("nope"), HasSubstr("serin gate list")));
  EXPECT_THAT(refusal("shop/dev@gray --pipeline nope"), HasSubstr("serin pipeline list"));
  EXPECT_THAT(Refusal("serin rollout show shop/dev 9"), HasSubstr("serin rollout list"));
  EXPECT_THAT(refusal("shop/dev@gray --param a=b"), HasSubstr("--param goes with"));
  EXPECT_THAT(refusal("shop/dev@gray --version 2"), HasSubstr("--version goes with"));
  EXPECT_THAT(refusal("shop/dev@gray --release 2"), HasSubstr("release"));
  EXPECT_THAT(refusal("shop/dev@gray --file no.yaml"), HasSubstr("\"no.yaml\": cannot open"));
  const Outcome mixed = Attempt("serin rollout start shop/dev@gray --pipeline p --bake 1s");
  EXPECT_EQ(mixed.exit_code, 2);
  EXPECT_THAT(mixed.err, HasSubstr("--pipeline and --bake cannot be used together"));
  EXPECT_EQ(Out("serin rollout list shop --json"), "[]\n");
}

TEST_F(CliRolloutTest, InterruptingTheWaitLeavesItRunning) {
  WriteJudgments();
  Program waiting =
      InBackground("env --default-signal=INT serin rollout start shop/dev --file ask.yaml --wait");
  waiting.WaitForOutput("--stage ops");

  waiting.Signal(SIGINT);

  const Outcome waited = waiting.Wait();
  EXPECT_EQ(waited.exit_code, 128 + SIGINT);
  EXPECT_THAT(AsShop(waited.err), HasSubstr("rollout 1 of shop/dev goes on"));
  EXPECT_EQ(StatusOf("shop/dev"), "STATUS_RUNNING");
  Out("serin rollout abort shop/dev");
}

TEST_F(CliRolloutTest, ATerminalShowsTheBakeAsItGoes) {
  PrepareBranch("16");
  Program terminal = InBackground(
      "script --quiet --return --flush --command "
      "'serin rollout start shop/dev@gray --steps 100 --bake 1h --wait' /dev/null");

  terminal.WaitForOutput(" of 1h, 3 on the branch, 0 off it");
  Out("serin rollout abort shop/dev");

  const Outcome shown = terminal.Wait();
  EXPECT_EQ(shown.exit_code, 1);
  EXPECT_THAT(shown.out, AllOf(HasSubstr("\r\x1b[K"), HasSubstr("[....................]")));
}

using CliRolloutOutageTest = WithRolloutCommands<PrivateStackTest>;

TEST_F(CliRolloutOutageTest, TheWaitOutlastsTheAdminServiceAndThePortal) {
  WriteFile("ask.yaml", "stages: [{type: manualJudgment}]");
  Program waiting = InBackground("serin rollout start shop/dev --file ask.yaml --wait");
  waiting.WaitForOutput("serin rollout approve");

  admin().Kill();
  waiting.WaitForOutput("out of touch");
  portal().Kill();
  StartAll();
  waiting.WaitForOutput("In touch again");
  Out("serin rollout approve shop/dev");

  EXPECT_EQ(waiting.Wait().exit_code, 0);
}

}  // namespace
}  // namespace serin::test
