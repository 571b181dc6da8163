#include "client/cli/commands/rollouts/rollout_text.h"
#include "client/cli/commands/rollouts/verdict_text.h"
#include "client/cli/input/rollout_values.h"
#include "client/cli/input/target.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::Pair;

TEST(CliRolloutValuesTest, StepsAreReadHoweverTheyAreTyped) {
  for (const char* text : {"0.5,50,100", "0.5%,50%,100%", "0.5 50 100", " 0.5%, 50%, 100% "}) {
    EXPECT_THAT(Must(cli::ParsePercents(text)), ElementsAre(0.5, 50, 100)) << text;
  }
  for (const char* text : {"", " , ", "%", "ten", "10;50", "10%%", "nan", "inf"}) {
    EXPECT_THAT(cli::ParsePercents(text), FailsWith(reasons::kInvalidField)) << text;
  }
}

TEST(CliRolloutValuesTest, ADurationHasAUnitAndIsAboveZero) {
  EXPECT_EQ(Must(cli::ParsePositiveDuration("1h30m")), absl::Minutes(90));
  for (const char* text : {"5", "0", "0s", "-1s", "never", "inf"}) {
    EXPECT_THAT(cli::ParsePositiveDuration(text), FailsWith(reasons::kInvalidField)) << text;
  }
}

TEST(CliRolloutValuesTest, AParameterIsSplitAtItsFirstEqualsSignAndGivenOnce) {
  EXPECT_THAT(Must(cli::ParseNamedValues({"a=b=c", "empty="})),
              ElementsAre(Pair("a", "b=c"), Pair("empty", "")));
  EXPECT_THAT(cli::ParseNamedValues({"a"}), FailsWith(reasons::kInvalidField));
  EXPECT_THAT(cli::ParseNamedValues({"=b"}), FailsWith(reasons::kInvalidField));
  EXPECT_THAT(cli::ParseNamedValues({"a=1", "a=2"}), FailsWith(reasons::kInvalidField));
}

TEST(CliRolloutValuesTest, OnlyABranchNarrowsAnEnvironmentToItsDefaultNamespace) {
  EXPECT_EQ(Must(cli::ParseParent("shop/dev")).str(), "apps/shop/envs/dev");
  EXPECT_EQ(Must(cli::ParseParent("shop/dev@b")).target(), "shop/dev/default/application@b");
  EXPECT_THAT(cli::ParseParent("shop@b"), FailsWith(reasons::kInvalidName));
}

TEST(CliRolloutTextTest, TheLiveLineHasEveryRunningStage) {
  EXPECT_EQ(cli::ProgressText(Proto<v1::Rollout>(R"(
              status: STATUS_RUNNING
              stages { display_name: 'Done' status: STATUS_SUCCEEDED }
              stages { display_name: 'Bake' status: STATUS_RUNNING verdict {
                live: true
                outcome: OUTCOME_INCONCLUSIVE baked { seconds: 75 nanos: 9 } bake { seconds: 300 }
                on_branch { clients: 10 reporting: 7 pending: 2 }
                off_branch { clients: 90 reporting: 90 vanished: 1 } } }
              stages { display_name: 'Ask' status: STATUS_RUNNING message: 'waiting' })")),
            "Bake (holding) [#####...............] 1m15s of 5m, 10 on the branch (2 pending, 3 "
            "cannot reject), 90 off it (1 vanished) | Ask: waiting");
}

TEST(CliRolloutTextTest, ABakeOfNoTimeIsFull) {
  EXPECT_THAT(cli::BakeText(Proto<v1::Verdict>("bake {}")),
              ::testing::StartsWith("[####################] 0s of 0s"));
}

TEST(CliRolloutTextTest, EvidenceComesOnlyFromGatesThatDidNotPass) {
  const auto line = [](const char* text) { return Field(&cli::Line::text, text); };
  EXPECT_THAT(cli::EvidenceLines(Proto<v1::Rollout>(R"(
                stages { ref_id: '2' verdict { outcome: OUTCOME_PASSED } }
                stages { ref_id: '4' display_name: 'Bake' verdict {
                  outcome: OUTCOME_FAILED bake { seconds: 1 }
                  on_branch { clients: 1 reporting: 1 vanished: 1 }
                  suspects { trouble: TROUBLE_VANISHED client { ip: '10.0.0.7' } }
                  readings { gate: 'errors' outcome: OUTCOME_FAILED value: 3 max: 0 series: 2 } } })")),
              ElementsAre(line("Health at stage 4 (Bake): failed"),
                          line("  baked 0s of 1s, 1 on the branch (1 vanished), 0 off it"),
                          line("  10.0.0.7 took it and vanished"),
                          line("  gate errors: failed (value 3, healthy at most 0, 2 series)")));
}

TEST(CliRolloutTextTest, AStagesIdStaysOneWordOfASuggestedCommand) {
  EXPECT_THAT(cli::ActionsNeeded(Proto<v1::Rollout>(R"(
                name: 'apps/shop/envs/dev/rollouts/7'
                stages { ref_id: "Ada's $turn" awaits_judgment: true })")),
              ElementsAre(::testing::HasSubstr(
                  R"(`serin rollout approve shop/dev 7 --stage 'Ada'\''s $turn'`)")));
}

}  // namespace
}  // namespace serin::test
