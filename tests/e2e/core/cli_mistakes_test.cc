// What a person is told when they do something that they probably did not mean.

#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

using CliMistakesTest = CommandLineTest<StackTest>;

TEST_F(CliMistakesTest, AWholeFileOnABranchOverridesOnlyWhatDiffers) {
  Release({{"timeout", "30"}, {"pool", "8"}, {"host", "a"}, {"old", "1"}});
  CreateBranch();
  WriteFile("app.properties", "timeout=5\npool=8\nhost=a\n");

  EXPECT_THAT(Notes("serin import shop/dev@gray app.properties"),
              AllOf(HasSubstr("not overridden: \"pool\", \"host\""), HasSubstr("lacks \"old\"")));
  Publish("@gray");
  Release({{"pool", "16"}});

  EXPECT_EQ(Out("serin get shop/dev@gray"), "host=a\nold=1\npool=16\ntimeout=5\n");
  EXPECT_THAT(Notes("echo host=a | serin import shop/dev@gray -"), Not(HasSubstr("lacks")));
}

TEST_F(CliMistakesTest, AnOverrideWithTheParentsValueIsPointedOut) {
  Release({{"pool", "8"}});
  CreateBranch();
  Set({{"pool", "8"}}, "@gray");
  const auto warned =
      AllOf(HasSubstr("\"pool\" with the parent's own value"), HasSubstr("--inherit"));
  EXPECT_THAT(Notes("serin diff shop/dev@gray"), warned);
  EXPECT_THAT(Notes("serin publish shop/dev@gray"), warned);
}

TEST_F(CliMistakesTest, AClustersFirstReleaseNamesTheKeysItLosesAndTheWayBack) {
  Release({{"timeout", "30"}, {"pool", "8"}});
  CreateCluster("eu");
  Set({{"timeout", "5"}}, "dev/eu");
  const auto way_back = HasSubstr("`serin cluster delete shop/dev/eu`");

  EXPECT_THAT(Notes("serin publish shop/dev/eu"),
              AllOf(HasSubstr("and lose \"pool\". "), way_back));
  EXPECT_THAT(Notes("serin rollback shop/dev/eu"), way_back);

  Out("serin cluster delete shop/dev/eu");
  EXPECT_EQ(Resolved("", "dev/eu"), Resolved());
}

TEST_F(CliMistakesTest, RollingBackAFirstReleasePointsToWhatUndoesIt) {
  Release({{"k", "1"}});
  StartGray({{"k", "2"}}, "percent: 10", "@big");
  const Operator owner = In(app() + "-platform");
  owner.CreateApp();
  owner.CreatePublicNamespace(app() + ".common");
  Out("serin namespace override shop/dev shop.common; serin publish shop/dev/default/shop.common");
  Out("serin rollback shop/dev/default/shop.common");

  EXPECT_THAT(Refusal("serin rollback shop/dev"), HasSubstr("publish again"));
  for (const auto& [target, command] :
       Values{{"shop/dev@big", "serin branch abandon shop/dev/default/application@big"},
              {"shop/dev/default/shop.common",
               "serin namespace override shop/dev/default/shop.common --remove"}}) {
    EXPECT_THAT(Refusal("serin rollback " + target), HasSubstr(command));
    Out(command);
  }
}

TEST_F(CliMistakesTest, AFileNamedLikeANamespaceDoesNotReplaceApplication) {
  Set({{"k", "1"}});
  CreateNamespace("db");
  WriteFile("db.properties", "pool=8\n");

  EXPECT_THAT(Refusal("serin import shop/dev db.properties"),
              HasSubstr("shop/dev/default/db or shop/dev/default/application"));
  Out("serin import shop/dev/default/db db.properties");
  EXPECT_EQ(DraftValues(), (Values{{"k", "1"}}));

  Out("serin import shop/dev/default/application db.properties");
  EXPECT_EQ(DraftValues(), (Values{{"pool", "8"}}));
}

TEST_F(CliMistakesTest, SetPointsOutPaddedAndRepeatedKeys) {
  EXPECT_THAT(Notes("serin set shop/dev 'a = 1' b=1 b=2"),
              AllOf(HasSubstr("part of it: \"a \""), HasSubstr("last value: \"b\"")));
  EXPECT_THAT(Notes("serin set shop/dev 'a b= 1'"), Not(HasSubstr("warning")));
}

TEST_F(CliMistakesTest, ABranchCannotBeReadFromAnotherDataCentre) {
  StartGray({{"k", "2"}}, "percent: 10");
  EXPECT_THAT(Refusal("serin get shop/dev@gray --data-center eu"), HasSubstr("in one cluster"));
}

TEST_F(CliMistakesTest, WatchWarnsOfAClusterThatDoesNotExist) {
  Release({{"k", "1"}});
  Program watch = InBackground("serin watch shop/dev/db.yaml 2>&1");
  watch.WaitForOutput("k=1");
  EXPECT_THAT(AsShop(watch.out()), HasSubstr("no cluster shop/dev/db.yaml"));
}

TEST_F(CliMistakesTest, WhatIsNotFoundGetsAHintOfItsOwnKind) {
  CreateNamespace("db");
  const Operator owner = In(app() + "-platform");
  owner.CreateApp();
  owner.CreatePublicNamespace(app() + ".common");
  StartGray({{"k", "2"}}, "percent: 10");
  Promote();

  for (const auto& [command, advice] :
       Values{{"set shop/nowhere k=1", "serin env list"},
              {"import shop/nowhere - < /dev/null", "serin env list"},
              {"user show nobody", "serin user list"},
              {"token revoke none", "serin token list"},
              {"set shop/dev/nowhere k=1", "serin cluster list"},
              {"set shop/dev/db k=1", "as in shop/dev/default/db"},
              {"set shop/dev@gray k=1", "the last one was promoted"},
              {"set shop/dev@other k=1", "serin branch list TARGET --all"},
              {"set shop/dev/default/shop.common k=1", "serin namespace override"},
              {"namespace override shop/dev none", "serin namespace list --public"},
              {"set shop/dev/default/user k=1", "serin namespace list APP/ENV"}}) {
    EXPECT_THAT(Refusal("serin " + command), HasSubstr(advice)) << command;
  }
}

TEST_F(CliMistakesTest, ARefusalSaysWhetherTheTokenOrTheUserFallsShort) {
  const Operator editor = As(NewUser(v1::ROLE_EDITOR));
  const std::string token = editor.NewToken(v1::ROLE_VIEWER);
  const auto refusal = [&](const std::string& command) {
    return Refusal("SERIN_TOKEN=" + token + " serin " + command);
  };
  EXPECT_THAT(refusal("set shop/dev k=1"),
              AllOf(HasSubstr("use another token"), Not(HasSubstr("serin grant add"))));
  EXPECT_THAT(refusal("publish shop/dev"),
              AllOf(HasSubstr("serin grant add"), Not(HasSubstr("token"))));
}

TEST_F(CliMistakesTest, ImportSaysThatTheOwnerRoleIsForCreatingTheNamespace) {
  WriteFile("db.yaml", "pool: 8\n");
  EXPECT_THAT(Refusal("SERIN_TOKEN=" + NewUser(v1::ROLE_EDITOR) + " serin import shop/dev db.yaml"),
              AllOf(HasSubstr("db.yaml must be created first"), HasSubstr("owner role")));
}

}  // namespace
}  // namespace serin::test
