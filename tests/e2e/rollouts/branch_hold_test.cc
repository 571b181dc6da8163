// A rollout has its target to itself.

#include <algorithm>

#include "tests/e2e/rollouts/pipeline_test.h"
#include "tests/support/concurrently.h"

namespace serin::test {
namespace {

using ::testing::AnyOf;
using ::testing::Each;
using ::testing::HasSubstr;

class BranchHoldTest : public WithPipelines<StackTest> {
 protected:
  void SetUp() override {
    WithPipelines::SetUp();
    Release({{"pool", "8"}, {"size", "1"}});
    PrepareBranch({{"pool", "8"}, {"size", "2"}}, {{"pool", "12"}});
    Release({{"pool", "16"}}, "@gray");
  }

  std::string LaunchToTheQuestion(const std::string& place = "@gray") const {
    std::string name = Launch("[{type: gray, percent: 100}, type: approval, type: promote]", place);
    AwaitQuestion(name, 1);
    return name;
  }

  std::vector<absl::Status> TryEachChangeToTheBranch() const {
    const std::string branch = "name: '" + Name("@gray") + "' ";
    return {Try<v1::EditDraftRequest>(branch + "edits { unset: 'pool' }"),
            Try<v1::ImportDraftRequest>(branch + "text: 'pool=1'"),
            Try<v1::DiscardDraftRequest>(branch),
            Try<v1::PublishRequest>(branch),
            Try<v1::RollbackRequest>(branch),
            Try<v1::SetBranchRulesRequest>(branch),
            Try<v1::PromoteBranchRequest>(branch + "force: true"),
            Try<v1::AbandonBranchRequest>(branch),
            TryStart(Stages("[type: approval]")).status()};
  }
};

TEST_F(BranchHoldTest, ChangesByHandAreRefusedWithItsNameUntilItIsAborted) {
  const std::string name = LaunchToTheQuestion();

  EXPECT_THAT(TryEachChangeToTheBranch(), Each(FailsWith(reasons::kRolloutInProgress, name)));
  Must(Steer<v1::PauseRolloutRequest>(name));
  EXPECT_THAT(TryEachChangeToTheBranch(), Each(FailsWith(reasons::kRolloutInProgress, name)));
  EXPECT_EQ(Served("id: 'any'").at("pool"), "16");

  Must(Steer<v1::AbortRolloutRequest>(name));
  EXPECT_EQ(Ending(name), "CANCELED: SUCCEEDED+undone CANCELED NOT_STARTED");
  EXPECT_EQ(Served("id: 'any'").at("pool"), "8");
  EXPECT_EQ(Release({{"pool", "4"}}, "@gray").release().number(), 3);
}

TEST_F(BranchHoldTest, OfStartsAtTheSameMomentOneWins) {
  for (const std::string& place : {std::string("@gray"), Dev()}) {
    const auto starts = Concurrently(
        6, [&](int /*caller*/) { return TryStart(Stages("[type: approval]"), place); });

    const auto won = [](const auto& start) { return start.ok(); };
    ASSERT_EQ(std::ranges::count_if(starts, won), 1) << place;
    const std::string name = (*std::ranges::find_if(starts, won))->name();
    EXPECT_THAT(starts, Each(AnyOf(IsOk(), FailsWith(reasons::kRolloutInProgress, name))));
    Must(Steer<v1::AbortRolloutRequest>(name));
  }
}

TEST_F(BranchHoldTest, TheParentCanBeRolledBackRunningOrPaused) {
  const std::string name = LaunchToTheQuestion();
  Release({{"size", "3"}});

  Rollback();
  EXPECT_EQ(Served("id: 'any'"), (Values{{"pool", "16"}, {"size", "2"}}));
  Must(Steer<v1::PauseRolloutRequest>(name));
  Rollback();
  EXPECT_EQ(Served("id: 'any'"), (Values{{"pool", "16"}, {"size", "1"}}));
  Must(Steer<v1::AbortRolloutRequest>(name));
}

TEST_F(BranchHoldTest, TheParentsChangeToTheSameKeyFailsItAtOnce) {
  const std::string name = LaunchToTheQuestion();
  Release({{"pool", "9"}});

  EXPECT_EQ(Ending(name), "TERMINAL: SUCCEEDED+undone CANCELED NOT_STARTED");
  EXPECT_THAT(Shown(name).message(), HasSubstr("has changed \"pool\""));
  EXPECT_EQ(Served("id: 'any'").at("pool"), "9");
  EXPECT_THAT(Steer<v1::RetryRolloutRequest>(name), FailsWith(reasons::kPromoteConflict));
}

TEST_F(BranchHoldTest, ARolloutThatCanNoLongerPromoteGoesNoFurther) {
  const std::string name = Launch(
      "[{type: gray, percent: 10}, type: approval, {type: gray, percent: 100}, type: promote]");
  AwaitQuestion(name, 1);
  Release({{"pool", "9"}});

  EXPECT_EQ(Ending(name), "TERMINAL: SUCCEEDED+undone CANCELED NOT_STARTED NOT_STARTED");
  EXPECT_THAT(Shown(name).message(), HasSubstr("(promote) would fail"));
  EXPECT_EQ(Audited(name), (Lines{"rollout.grayRelease", "rollout.grayRelease.undo"}));
}

TEST_F(BranchHoldTest, AnotherBranchIsFreeForARolloutOfItsOwn) {
  const std::string name = LaunchToTheQuestion();

  CreateBranch("@other");
  Release({{"size", "5"}}, "@other");
  EXPECT_EQ(Ending(Launch("[type: promote]", "@other")), "SUCCEEDED: SUCCEEDED");
  Must(Approve(name));

  EXPECT_EQ(Ending(name), "SUCCEEDED: SUCCEEDED SUCCEEDED SUCCEEDED");
  EXPECT_EQ(Served(), (Values{{"pool", "16"}, {"size", "5"}}));
}

TEST_F(BranchHoldTest, DeletingTakesForceAndTheRolloutLeavesANamesakeAlone) {
  const std::string branch = "dev/default/db@big";
  const auto prepare = [&] {
    CreateNamespace("db");
    Release({{"pool", "8"}}, "dev/default/db");
    CreateBranch(branch);
    Release({{"pool", "16"}}, branch);
  };
  prepare();
  const std::string name = LaunchToTheQuestion(branch);
  const std::string definition = "name: 'apps/$app/namespaces/db'";

  EXPECT_THAT(Try<v1::DeleteNamespaceDefinitionRequest>(definition),
              FailsWith(reasons::kRolloutInProgress, name));
  EXPECT_THAT(Try<v1::DeleteAppRequest>("name: 'apps/$app'"),
              FailsWith(reasons::kRolloutInProgress, name));
  Must(Try<v1::DeleteNamespaceDefinitionRequest>(definition + " force: true"));
  prepare();
  SetRules({"labels: 'canary'"}, branch);
  Must(Approve(name));

  EXPECT_THAT(AwaitEnd(name).message(), HasSubstr("has been deleted"));
  EXPECT_EQ(Served("", "db"), (Values{{"pool", "8"}}));
  EXPECT_EQ(Served("labels: 'canary'", "db"), (Values{{"pool", "16"}}));
}

}  // namespace
}  // namespace serin::test
