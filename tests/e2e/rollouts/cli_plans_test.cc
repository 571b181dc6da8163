// The commands for pipelines, gates and endpoints.

#include "tests/e2e/rollouts/cli_rollout_test.h"
#include "tests/support/http_receiver.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

using CliPipelineTest = WithRolloutCommands<StackTest>;

TEST_F(CliPipelineTest, KeepsEachVersionByteForByte) {
  const std::string first =
      "# Gr\xc3\xbc\xc3\x9f Gott\r\ndescription: Ask\r\nstages: [{type: manualJudgment}]";
  const std::string second = R"({"stages": [{"type": "wait", "waitTime": 1}]})";
  WriteFile("careful.yaml", first);
  WriteFile("other.JSON", second);

  EXPECT_THAT(Out("serin pipeline save shop careful.yaml --dry-run"),
              HasSubstr("would be version 1"));
  EXPECT_EQ(Out("serin pipeline list shop --json"), "[]\n");
  EXPECT_EQ(Out("serin pipeline save shop ./careful.yaml"),
            "Saved as version 1 of pipeline careful of shop.\n");
  const nlohmann::json saved = Json("serin pipeline save shop other.JSON careful --json");
  EXPECT_EQ(saved.at("version"), "2");
  EXPECT_EQ(saved.at("source").at("format"), "FORMAT_JSON");

  EXPECT_EQ(Out("serin pipeline show shop careful"), second);
  EXPECT_EQ(Out("serin pipeline show shop careful --version 1"), first);
  EXPECT_THAT(Out("serin pipeline list shop"), ContainsRegex("\ncareful +2 "));
  EXPECT_THAT(Out("serin pipeline history shop careful"),
              ContainsRegex("\ncareful +2 .*\ncareful +1 .* admin +Ask\n"));
  EXPECT_EQ(Json("serin rollout start shop/dev --pipeline careful --version 1 --dry-run --json")
                .at("pipelineVersion"),
            "1");

  EXPECT_EQ(Out("serin pipeline delete shop careful"), "Deleted pipeline careful of shop.\n");
  EXPECT_THAT(Refusal("serin pipeline show shop careful"), HasSubstr("careful"));
}

TEST_F(CliPipelineTest, ReadsFilesAsImportDoes) {
  WriteFile("old.yaml", "description: caf\xe9\nstages: [{type: manualJudgment}]\n");
  WriteFile("typo.yaml", "stages: [{type: manualJudgement}]\n");

  EXPECT_THAT(Refusal("serin pipeline save shop old.yaml"), HasSubstr("\"old.yaml\": "));
  EXPECT_THAT(Refusal("serin pipeline save shop - < old.yaml"), HasSubstr("needs a NAME"));
  EXPECT_THAT(Refusal("serin pipeline save shop typo.yaml"),
              AllOf(HasSubstr("\"typo.yaml\""), HasSubstr("manualJudgment")));
  EXPECT_EQ(
      Json("serin pipeline save shop - old --encoding latin1 --json < old.yaml").at("description"),
      "caf\xc3\xa9");
}

TEST_F(CliPipelineTest, RunsWithParameters) {
  WriteFile("nap.yaml",
            "parameterConfig: [{name: nap, required: true}]\n"
            "stages: [{type: wait, waitTime: '${parameters.nap}'}]\n");
  Out("serin pipeline save shop nap.yaml");

  EXPECT_THAT(Refusal("serin rollout start shop/dev --pipeline nap"), HasSubstr("nap"));
  Out("serin rollout start shop/dev --pipeline nap --param nap=1 --wait");

  EXPECT_THAT(Out("serin rollout show shop/dev"), AllOf(ContainsRegex("Pipeline: +nap, version 1"),
                                                        ContainsRegex("Parameter: +nap=1")));
}

// Endpoints are named after the test's app, since all tests share them.
class CliGateTest : public WithRolloutCommands<StackTest> {
 protected:
  std::string url() const { return receiver_.url(); }

  HttpReceiver receiver_;
};

TEST_F(CliGateTest, AnEndpointKeepsItsSecrets) {
  WriteFile("headers", "# For the check.\r\nAuthorization: Bearer s3cret\r\n");
  WriteFile("empty", "\n");
  EXPECT_EQ(Out("serin endpoint create shop " + url() + "/s3cret --header 'X-Team: pay' " +
                "--header-file headers --on shop/dev --description Checks"),
            "Created endpoint shop, at " + url() + ", for shop/dev.\n");
  EXPECT_THAT(Refusal("serin endpoint update shop --header-file empty"), HasSubstr("no headers"));
  EXPECT_THAT(Refusal("serin endpoint update shop"), HasSubstr("nothing to update"));
  EXPECT_THAT(Refusal("serin endpoint update shop --header s3cret"), Not(HasSubstr("s3cret")));

  Out("serin endpoint update shop --on shop");
  EXPECT_THAT(
      Out("serin endpoint list; serin endpoint list --json"),
      AllOf(ContainsRegex(" shop +X-Team,Authorization +Checks\n"), Not(HasSubstr("s3cret"))));
  EXPECT_EQ(Json("serin endpoint update shop --no-headers --json").at("headerNames").size(), 0);

  Out("serin gate create shop smoke --webhook shop");
  EXPECT_THAT(Refusal("serin endpoint delete shop"),
              AllOf(HasSubstr("smoke"), Not(HasSubstr("--force"))));
  EXPECT_EQ(Out("serin gate delete shop smoke; serin endpoint delete shop"),
            "Deleted gate smoke of shop.\nDeleted endpoint shop.\n");
}

TEST_F(CliGateTest, AQueryIsTriedUnlessForcedAndChangesOnlyAsTold) {
  receiver_.AnswerWith(404);
  Out("serin endpoint create shop " + url());
  const std::string create =
      "serin gate create shop errors --prometheus shop --query 'up{ip=~\"${on_branch}\"}' "
      "--min -1 --max 0.5 --interval 15s";
  EXPECT_THAT(Refusal("serin gate create shop errors"), HasSubstr("--webhook ENDPOINT"));
  EXPECT_THAT(Refusal("serin gate create shop e --prometheus shop --query up --max 5%"),
              HasSubstr("--max: \"5%\" is not a number"));
  EXPECT_THAT(Refusal(create), HasSubstr("--force"));

  Out(create + " --force");
  EXPECT_THAT(Out("serin gate show shop errors"),
              AllOf(HasSubstr("up{ip=~\"${on_branch}\"}"), HasSubstr("from -1 to 0.5"),
                    ContainsRegex("Interval: +15s")));
  Out("serin gate update shop errors --min none --max 0 --interval auto --force");
  EXPECT_THAT(Out("serin gate list shop"),
              ContainsRegex("\nerrors +prometheus +shop +at most 0\n"));
  const nlohmann::json gate = Json("serin gate show shop errors --json");
  EXPECT_EQ(gate.at("query"), "up{ip=~\"${on_branch}\"}");
  EXPECT_FALSE(gate.contains("interval"));
}

TEST_F(CliGateTest, AFailedRolloutShowsTheReadingThatFailedIt) {
  PrepareBranch("16", /*clients=*/1);
  receiver_.AnswerWith(500, R"({"message": "checkout is down", "value": 7})");
  Out("serin endpoint create shop " + url() + "/first");
  Out("serin endpoint update shop --url " + url() + "/smoke --header 'X-Team: pay'");
  Out("serin gate create shop smoke --webhook shop");

  const Outcome run = Attempt("serin rollout start shop/dev@gray --gate smoke --wait");

  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, ContainsRegex(R"(  gate smoke: failed \(value 7\): .*checkout is down)"));
  EXPECT_EQ(receiver_.WaitFor(1).back().target, "/smoke");
  EXPECT_EQ(receiver_.WaitFor(1).back().Header("X-Team"), "pay");
}

TEST_F(CliGateTest, AnAbortFailsWhileAnUndoDoes) {
  WriteFile("drain.yaml",
            ForThisApp("stages:\n"
                       "  - {type: webhook, endpoint: shop, undoPayload: {undo: true}}\n"
                       "  - {type: manualJudgment}\n"));
  Out("serin endpoint create shop " + url());
  Program waiting = InBackground("serin rollout start shop/dev --file drain.yaml --wait");
  waiting.WaitForOutput("serin rollout approve");
  receiver_.AnswerWith(503);

  EXPECT_THAT(Refusal("serin rollout abort shop/dev"),
              AllOf(ContainsRegex("Undoing stage .* fails.*HTTP 503"),
                    HasSubstr("has not finished rolling back")));
  waiting.WaitForOutput("Undoing stage");

  receiver_.AnswerWith(200);
  EXPECT_EQ(waiting.Wait().exit_code, 1);
  EXPECT_THAT(Out("serin rollout abort shop/dev"), HasSubstr("Rolled back"));
}

}  // namespace
}  // namespace serin::test
