// A branch from its creation to its promotion or abandonment.

#include <string>
#include <vector>

#include "tests/support/concurrently.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;

class BranchesTest : public StackTest {
 protected:
  absl::Status TryToPromote(const std::string& fields = "") const {
    return Try<v1::PromoteBranchRequest>("name: '$ns/branches/gray' " + fields);
  }

  static constexpr const char* kCanary = "labels: 'canary'";
};

TEST_F(BranchesTest, OfTwentySimultaneousCreationsExactlyOneSucceeds) {
  for (const std::string id : {"", "blue"}) {
    const auto results = Concurrently(20, [&](int /*caller*/) {
      return Try<v1::CreateBranchRequest>("parent: '$ns' branch_id: '" + id + "'");
    });

    EXPECT_THAT(results, Contains(IsOk()).Times(1));
    EXPECT_THAT(
        results,
        Contains(FailsWith(reasons::kBranchExists, "namespace already has branch")).Times(19));
  }
  const auto listed =
      Must(Call<v1::ListBranchesResponse, v1::ListBranchesRequest>("parent: '$ns'"));
  EXPECT_EQ(listed.branches_size(), 2);
}

TEST_F(BranchesTest, OfSimultaneousPromotionsAndAbandonmentsExactlyOneEndsTheBranch) {
  Release({{"k", "stable"}});
  StartGray({{"k", "gray"}}, kCanary, "@blue");
  const std::string name = "name: '$ns/branches/blue'";

  const auto results = Concurrently(10, [&](int caller) {
    return caller % 2 == 0 ? Try<v1::PromoteBranchRequest>(name)
                           : Try<v1::AbandonBranchRequest>(name);
  });

  EXPECT_THAT(results, Contains(IsOk()).Times(1));
  EXPECT_THAT(results, Contains(FailsWith(reasons::kBranchEnded)).Times(9));
  const bool promoted =
      Must(Call<v1::Branch, v1::GetBranchRequest>(name)).state() == v1::Branch::STATE_PROMOTED;
  EXPECT_EQ(Served(kCanary), (Values{{"k", promoted ? "gray" : "stable"}}));
}

TEST_F(BranchesTest, AnUnnamedBranchGetsAUniqueNameAndAnswersToGray) {
  const v1::Branch first = CreateBranch();
  EXPECT_THAT(first.name(), MatchesRegex(Name() + "/branches/[0-9]{14}-[0-9a-f]{16}"));
  EXPECT_EQ(Abandon("@gray").name(), first.name());

  const v1::Branch second = CreateBranch();
  EXPECT_NE(second.name(), first.name());
  EXPECT_EQ(Set({{"k", "1"}}, "@gray").name(), second.name());
}

TEST_F(BranchesTest, ABranchCannotHaveABranch) {
  CreateBranch();

  EXPECT_THAT(Try<v1::CreateBranchRequest>("parent: '$ns/branches/gray' branch_id: 'twig'"),
              FailsWith(reasons::kInvalidName, "a branch cannot have a branch"));
}

TEST_F(BranchesTest, ItsClientsSeeTheParentsCurrentReleaseThroughPublishesAndRollbacks) {
  const auto expect_pool = [&](const std::string& pool) {
    EXPECT_EQ(Served(), (Values{{"pool", pool}, {"timeout", "30"}, {"legacy", "on"}}));
    EXPECT_EQ(Served(kCanary), (Values{{"pool", pool}, {"timeout", "5"}}));
  };
  Release({{"pool", "1"}, {"timeout", "30"}, {"legacy", "on"}});
  Release({{"pool", "2"}});
  StartGray({{"timeout", "5"}}, kCanary);
  Unset("legacy", "@gray");
  Publish("@gray");
  expect_pool("2");

  Release({{"pool", "3"}});
  expect_pool("3");
  Rollback();
  expect_pool("2");
  Rollback();
  expect_pool("1");
}

TEST_F(BranchesTest, AParentsPublishOrRollbackSaysWhichChangesABranchHides) {
  Release({{"pool", "1"}, {"timeout", "30"}});
  StartGray({{"timeout", "5"}}, kCanary, "@blue");
  StartGray({{"other", "x"}}, "labels: 'beta'", "@green");

  for (const v1::ReleaseOutcome& outcome :
       {Release({{"pool", "2"}, {"timeout", "60"}}), Rollback()}) {
    ASSERT_EQ(outcome.hidden_size(), 1);
    EXPECT_EQ(outcome.hidden(0).branch(), Name("@blue"));
    EXPECT_THAT(outcome.hidden(0).keys(), ElementsAre("timeout"));
  }
}

TEST_F(BranchesTest, PromotionNeverTakesItsClientsBackOnEitherReplica) {
  Release({{"k", "0"}});
  const std::vector<const WatchClient*> canaries = {&Connect(kCanary), &Connect(kCanary)};
  std::vector<std::string> released = {"0"};

  for (int round = 1; round <= 10; ++round) {
    released.push_back(std::to_string(round));
    StartGray({{"k", released.back()}}, kCanary);
    for (const WatchClient* canary : canaries) canary->WaitFor("k", released.back());
    const int64_t revision = Promote().revision();
    for (const WatchClient* canary : canaries) canary->WaitForRevision(revision);
  }

  for (const WatchClient* canary : canaries) EXPECT_EQ(canary->ValuesSeen("k"), released);
}

TEST_F(BranchesTest, AfterAbandonmentEveryoneFollowsTheParent) {
  Release({{"k", "1"}});
  const WatchClient& canary = Connect(kCanary);
  const WatchClient& regular = Connect();
  StartGray({{"k", "2"}}, kCanary);
  canary.WaitFor("k", "2");

  Abandon();
  canary.WaitFor("k", "1");
  Release({{"k", "3"}});

  canary.WaitFor("k", "3");
  regular.WaitFor("k", "3");
  EXPECT_THAT(regular.ValuesSeen("k"), ElementsAre("1", "3"));
}

TEST_F(BranchesTest, PromotionShipsNothingFromEitherDraft) {
  Release({{"timeout", "30"}});
  StartGray({{"timeout", "5"}}, kCanary);
  Set({{"unreviewed", "on the parent"}});
  Set({{"timeout", "0"}}, "@gray");

  const v1::ReleaseOutcome outcome = Promote();

  EXPECT_EQ(Served(), (Values{{"timeout", "5"}}));
  EXPECT_EQ(DraftValues(), (Values{{"timeout", "5"}, {"unreviewed", "on the parent"}}));
  EXPECT_EQ(outcome.release().kind(), v1::Release::KIND_PROMOTE);
  EXPECT_THAT(outcome.warnings(), Contains(HasSubstr("is not promoted")));
}

TEST_F(BranchesTest, PromotionNamesAKeyThatTheParentHasChangedAndNeedsForce) {
  Release({{"pool", "1"}, {"timeout", "30"}});
  StartGray({{"timeout", "5"}}, kCanary);
  Release({{"pool", "2"}});
  EXPECT_THAT(TryToPromote("validate_only: true"), IsOk());

  Release({{"timeout", "60"}});
  // Working on does not make the conflict go away.
  Release({{"timeout", "6"}}, "@gray");
  EXPECT_THAT(TryToPromote(), FailsWith(reasons::kPromoteConflict, "\"timeout\""));
  EXPECT_EQ(Served(kCanary), (Values{{"pool", "2"}, {"timeout", "6"}}));
  EXPECT_EQ(Served(), (Values{{"pool", "2"}, {"timeout", "60"}}));

  EXPECT_THAT(TryToPromote("force: true"), IsOk());
  EXPECT_EQ(Served(), (Values{{"pool", "2"}, {"timeout", "6"}}));
}

TEST_F(BranchesTest, PromotionCanBeBoundToTheBranchReleaseThatWasWatched) {
  StartGray({{"timeout", "5"}}, kCanary);
  Release({{"timeout", "0"}}, "@gray");

  EXPECT_THAT(TryToPromote("branch_release: 1"), FailsWith(reasons::kStaleRelease));
  EXPECT_THAT(TryToPromote("branch_release: 2"), IsOk());
}

TEST_F(BranchesTest, AnEndedBranchCanBeReadButNotChanged) {
  StartGray({{"k", "1"}}, kCanary, "@blue");
  Abandon("@blue");
  const std::string name = "name: '$ns/branches/blue'";
  const auto ended = FailsWith(reasons::kBranchEnded);

  EXPECT_EQ(History("@blue").size(), 1);
  EXPECT_THAT(Try<v1::ImportDraftRequest>(name), ended);
  EXPECT_THAT(Try<v1::PublishRequest>(name), ended);
  EXPECT_THAT(Try<v1::SetBranchRulesRequest>(name), ended);

  const v1::Branch namesake = CreateBranch("@blue");
  EXPECT_EQ(namesake.rules_size(), 0);
  EXPECT_EQ(DraftValues("@blue"), Values());
}

}  // namespace
}  // namespace serin::test
