#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

using CliReleasesTest = CommandLineTest<StackTest>;

TEST_F(CliReleasesTest, AGrayReleaseFromStartToPromotion) {
  Out(R"(
    serin set shop/dev timeout=30 pool=8
    serin publish shop/dev -m "why"
    serin branch create shop/dev
    serin set shop/dev@gray timeout=5
    serin branch rules shop/dev@gray --ip 10.1.0.0/16 --label canary --client-id web-1
    serin publish shop/dev@gray)");
  for (const std::string client : {"--ip 10.1.2.3", "--label canary", "--client-id web-1"}) {
    EXPECT_EQ(Out("serin get shop/dev timeout " + client), "5\n") << client;
  }
  EXPECT_EQ(Out("serin get shop/dev --client-id web-2"), "timeout=30\npool=8\n");
  EXPECT_THAT(Out("serin get shop/dev timeout --label canary --explain"),
              AllOf(HasSubstr("picked by label \"canary\":\n  timeout=5"), Not(HasSubstr("pool"))));

  EXPECT_THAT(Out("serin branch promote shop/dev@gray"), HasSubstr("to release 2 of shop/dev"));
  EXPECT_EQ(Out("serin get shop/dev --json"), "{\"pool\":\"8\",\"timeout\":\"5\"}\n");
  EXPECT_EQ(Json("serin branch list shop/dev --all --json")[0]["state"], "STATE_PROMOTED");
}

TEST_F(CliReleasesTest, GetWarnsWhenANamespaceIsWrittenInTheClustersPlace) {
  Release({{"k", "1"}});
  EXPECT_THAT(Notes("serin get shop/dev/db.yaml"), HasSubstr("no cluster shop/dev/db.yaml"));
  CreateCluster("eu");
  EXPECT_EQ(Notes("serin get shop/dev/eu"), "");
}

TEST_F(CliReleasesTest, RulesAreShownReplacedAndCleared) {
  CreateBranch();
  const auto rules_after = [this](const std::string& options) {
    Out("serin branch rules shop/dev@gray " + options);
    return Out("serin branch rules shop/dev@gray");
  };
  EXPECT_EQ(rules_after("--label a --percent 12.5"), "label \"a\" or 12.5%\n");
  EXPECT_EQ(rules_after("--percent 0"), "0%\n");
  EXPECT_EQ(rules_after("--app shop"), "in app shop: 100%\n");
  EXPECT_EQ(rules_after("--clear"), "none\n");
  EXPECT_THAT(Refusal("serin branch rules shop/dev --percent 5"), HasSubstr("shop/dev@gray"));
}

TEST_F(CliReleasesTest, UnsetOnABranchDeletesTheKeyAndInheritBringsItBack) {
  Release({{"timeout", "30"}, {"pool", "8"}});
  StartGray({{"timeout", "5"}}, "percent: 100");
  EXPECT_THAT(Notes("serin unset shop/dev@gray timeout"), HasSubstr("--inherit"));
  Publish("@gray");
  EXPECT_THAT(Refusal("serin get shop/dev@gray timeout"), HasSubstr("no key \"timeout\""));
  Out("serin unset shop/dev@gray timeout --inherit; serin publish shop/dev@gray");
  EXPECT_EQ(Out("serin get shop/dev@gray timeout"), "30\n");
}

TEST_F(CliReleasesTest, AParentsChangeUnderABranchIsPointedOut) {
  Release({{"timeout", "30"}});
  StartGray({{"timeout", "5"}}, "percent: 10");
  Set({{"timeout", "60"}});
  EXPECT_THAT(Notes("serin publish shop/dev"), HasSubstr("hides the change to \"timeout\""));
  EXPECT_THAT(Refusal("serin branch promote shop/dev@gray"), HasSubstr("--force"));
  Out("serin branch abandon shop/dev@gray");
  EXPECT_EQ(Json("serin branch list shop/dev --json"), nlohmann::json::array());
}

TEST_F(CliReleasesTest, OnlyTheReviewedDraftIsPublished) {
  Release({{"a", "1"}, {"b", "2"}});
  const std::string etag = Set({{"a", "9"}}).etag();
  const Outcome diff = Attempt("serin diff shop/dev");
  EXPECT_EQ(diff.out, "-a=1\n+a=9\n");
  EXPECT_THAT(diff.err, HasSubstr("serin publish shop/dev --etag " + etag));
  Set({{"b", "unreviewed"}});
  EXPECT_THAT(Refusal("serin publish shop/dev --etag " + etag), HasSubstr("serin diff"));
  EXPECT_THAT(Out("serin publish shop/dev --dry-run"), HasSubstr("Would publish release 2"));
  EXPECT_EQ(History().size(), 1);
}

TEST_F(CliReleasesTest, NothingToPublishIsASuccess) {
  Release({{"a", "1"}});
  EXPECT_THAT(Notes("serin publish shop/dev"), HasSubstr("Nothing to publish"));
  EXPECT_EQ(Json("serin --json publish shop/dev")["unchanged"], true);
}

TEST_F(CliReleasesTest, RollbackIsPreviewedBoundAndRecorded) {
  for (const char* value : {"1", "2", "3"}) Release({{"k", value}});
  EXPECT_EQ(Out("serin rollback shop/dev --to 1 --dry-run"),
            "-k=3\n+k=1\nWould roll shop/dev back to release 1, as release 4.\n");
  Out("serin rollback shop/dev --from 3 -m $'bad\\e[2J\\nvalue'");
  EXPECT_THAT(Refusal("serin rollback shop/dev --from 3"), HasSubstr("serin history"));
  EXPECT_THAT(
      Out("serin history shop/dev --limit 1"),
      AllOf(HasSubstr("rollback to 2  bad\\u001b[2J\\nvalue\n"), Not(HasSubstr("publish"))));
  EXPECT_THAT(Out("serin history shop/dev --release 4"), HasSubstr("\n-k=3\n+k=2\n"));
  EXPECT_EQ(Out("serin diff shop/dev --from 1 --to 3"), "-k=1\n+k=3\n");
  EXPECT_EQ(Out("serin export shop/dev --release 3"), "k=3\n");
}

TEST_F(CliReleasesTest, WatchPrintsTheValuesAndThenEachChange) {
  Release({{"timeout", "30"}, {"pool", "8"}});
  Served();  // Waits for the replicas.
  Program watch = InBackground("serin watch shop/dev --label canary");
  watch.WaitForOutput("timeout=30");
  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  watch.WaitForOutput("+timeout=5\n");
  EXPECT_EQ(watch.out(), "pool=8\ntimeout=30\n-timeout=30\n+timeout=5\n");
}

using CliOutageTest = CommandLineTest<PrivateStackTest>;

TEST_F(CliOutageTest, WatchResumesAndCommandsNameWhatIsDown) {
  Program watch = InBackground("serin watch shop/dev --json");
  watch.WaitForOutput(R"("viewId":"")");
  Release({{"a", "1"}, {"b", "2"}});
  watch.WaitForOutput(R"("values":{"a":"1","b":"2"})");

  replica().Kill();
  Release({{"a", "3"}});
  portal().Kill();
  EXPECT_THAT(Refusal("serin app list"),
              AllOf(HasSubstr("cannot reach the portal"), HasSubstr("SERIN_PORTAL")));
  EXPECT_THAT(Refusal("serin watch shop/dev --config " + replica().address()),
              HasSubstr("cannot reach the config service"));
  Start(replica());
  watch.WaitForOutput(R"("changes":[{"key":"a","newValue":"3","oldValue":"1"}])");
  watch.WaitForOutput(R"("values":{"a":"3","b":"2"})");
}

}  // namespace
}  // namespace serin::test
