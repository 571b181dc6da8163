#include "tests/e2e/files/file_test.h"

namespace serin::test {
namespace {

class FileLayerTest : public FileTest {
 protected:
  std::string CanaryFile(const std::string& ns = "application.yml") const {
    return ServedFile("labels: 'canary'", ns);
  }

  // Publishes another app's public file, which $O overrides.
  std::string OverridePublicFile() {
    public_name_ = UniqueId("common") + ".yml";
    owner_.CreatePublicNamespace(public_name_);
    owner_.Import(kShopFile, place());
    owner_.Publish(place());
    CreateOverride(place());
    return "O=shop/" + place() + "\n";
  }
  std::string place() const { return "dev/default/" + public_name_; }

  const std::string gray_ = std::string(kYaml) + "@gray";
  const Operator owner_ = NewApp();
  std::string public_name_;
};

TEST_F(FileLayerTest, ABranchFollowsItsParentInEveryOtherKey) {
  PublishShop();
  StartCanary();
  Release({{"timeout", "5"}}, gray_);
  const WatchClient& canary = Connect("labels: 'canary'", {"application.yml"});
  EXPECT_THAT(Release({{"db.password", "new-password"}}, kYaml).hidden(), IsEmpty());

  const std::string both = ShopWith({{"30", "5"}, {"old-", "new-"}});
  canary.WaitFor("content", both, "application.yml");
  EXPECT_EQ(ServedFile(), ShopWith({{"old-", "new-"}}));
  EXPECT_EQ(Sh("serin export $T@gray"), both);
  EXPECT_THAT(Sh("serin get $T --label canary --explain"),
              ::testing::ContainsRegex("db.password=new-password\n.*canary[^\n]*\n  timeout=5\n"));

  EXPECT_THAT(Promote(gray_).changes().modified(), ElementsAre("timeout"));
  EXPECT_EQ(ServedFile(), both);
  EXPECT_TRUE(Publish(kYaml).unchanged());
}

TEST_F(FileLayerTest, OnlyTheSameKeyOrListIsAConflict) {
  PublishShop();
  StartCanary();
  Release({{"db.hosts[0].port", "1"}, {"timeout", "5"}}, gray_);
  EXPECT_THAT(Release({{"db.hosts[1].port", "2"}}, kYaml).hidden(0).keys(),
              ElementsAre("db.hosts"));
  Release({{"db.password", "new-password"}}, kYaml);

  EXPECT_THAT(Refused("serin branch promote $T@gray"), HasSubstr("has changed \"db.hosts\" since"));
  Sh("serin branch promote $T@gray --force");
  EXPECT_EQ(ServedFile(), ShopWith({{"5432", "1"}, {"30", "5"}, {"old-", "new-"}}));
}

TEST_F(FileLayerTest, ImportingOntoABranchStoresTheDifference) {
  PublishShop();
  StartCanary();
  WriteFile("edited.yml", ShopWith({{"30", "5"}, {"  host: db-1   # the primary\n", ""}}));
  Sh("serin import $T@gray edited.yml; serin publish $T@gray");
  Release({{"db.password", "new-password"}}, kYaml);
  EXPECT_EQ(CanaryFile(),
            ShopWith({{"30", "5"}, {"  host: db-1   # the primary\n", ""}, {"old-", "new-"}}));
  EXPECT_THAT(Sh("serin export $T@gray | serin import $T@gray -"), HasSubstr("unchanged"));

  Sh("serin unset $T@gray db --inherit; serin publish $T@gray");
  EXPECT_EQ(CanaryFile(), ShopWith({{"30", "5"}, {"old-", "new-"}}));
}

TEST_F(FileLayerTest, ARolloutSurvivesAColleaguesPublish) {
  PublishShop();
  CreateBranch(gray_);
  Release({{"timeout", "5"}}, gray_);
  const std::string rollout =
      StartPipeline("stages:\n  - type: manualJudgment\n  - type: promote\n", gray_);
  Release({{"db.host", "db-2"}}, kYaml);
  WaitUntil("it is approved",
            [&] { return Attempt("serin rollout approve shop/dev 1").exit_code == 0; });

  EXPECT_EQ(AwaitEnd(rollout).status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_EQ(ServedFile(), ShopWith({{"30", "5"}, {"db-1", "db-2"}}));
}

TEST_F(FileLayerTest, AGradualPublishGoesOutAsKeysAndEndsAsTheDraft) {
  PublishShop();
  const sdk::Client client(Options({.namespaces = {"application.yml"}}));
  AwaitListed("application.yml", app() + "/" + kYaml);
  const std::string edited = ShopWith({{"30", "5  # shorter"}});
  Imported(edited);
  Sh("serin publish $T --gradual --steps 100 --bake 1s --liveness-only --wait");

  EXPECT_EQ(ServedFile(), edited);
  EXPECT_EQ(Sh("serin diff $T"), "");
}

TEST_F(FileLayerTest, AGradualPublishShipsNothingThatIsWrittenAfterIt) {
  const std::string prod = "---\nspring.profiles: prod\ndb: prod-db\n";
  const std::string eu = "---\nspring.profiles: eu\ndb: eu-db\n";
  Imported("t: 1\n" + prod + eu);
  Publish(kYaml);
  const sdk::Client client(Options({.namespaces = {"application.yml"}}));
  AwaitListed("application.yml", app() + "/" + kYaml);
  Import("t: 5 # seen\n" + prod + eu, kYaml);
  const std::string rollout =
      ShJson("serin publish $T --gradual --steps 100 --bake 3s --liveness-only --json")
          .at("rollout");
  Import("t: 5 # unseen\n" + eu + prod, kYaml);

  EXPECT_EQ(AwaitEnd(ForThisApp(rollout)).status(), v1::Rollout::STATUS_SUCCEEDED);
  EXPECT_EQ(ServedFile(), "t: 5 # seen\n" + prod + eu);
}

TEST_F(FileLayerTest, APromotionThatWouldLoseCommentsOrKeysIsRefused) {
  Imported("# important\nt: 1\nu: 1\n");
  Publish(kYaml);
  StartCanary();
  Release({{"t", "5"}}, gray_);
  Release({{"content", "# important\nt: &t 1\nu: *t\n"}}, kYaml);
  EXPECT_EQ(CanaryFile(), "t: 5\nu: 1\n");
  EXPECT_THAT(Refused("serin branch promote $T@gray"), HasSubstr("without comments"));

  Release({{"content", "- a\n"}}, kYaml);
  EXPECT_THAT(Refused("serin branch promote $T@gray --force"), HasSubstr("no longer a mapping"));
}

TEST_F(FileLayerTest, AnOverrideOfOneKeyKeepsTheOthers) {
  const std::string names = OverridePublicFile();
  Sh(names +
     "echo 'timeout: 5' | serin import $O -; serin set $O 'db.hosts[0].port=1'; serin publish $O");
  owner_.Release({{"db.host", "db-2"}}, place());
  EXPECT_EQ(ServedFile("", public_name_), ShopWith({{"30", "5"}, {"5432", "1"}, {"db-1", "db-2"}}));
  EXPECT_THAT(Refused(names + "serin unset $O db.host"), HasSubstr("cannot remove it"));

  StartCanary(place());
  Release({{"db.host", "db-3"}}, place() + "@gray");
  EXPECT_EQ(CanaryFile(public_name_), ShopWith({{"30", "5"}, {"5432", "1"}, {"db-1", "db-3"}}));
  Sh(names + "serin branch promote $O@gray; serin unset $O timeout db.hosts; serin publish $O");
  EXPECT_EQ(ServedFile("", public_name_), ShopWith({{"db-1", "db-3"}}));
}

TEST_F(FileLayerTest, AWholeFileBranchSaysSoAndSplitsIntoItsOwnEdits) {
  PublishShop();
  StartCanary();
  WriteFile("edited.yml", ShopWith({{"30", "5"}}));
  EXPECT_THAT(Said("serin import $T@gray edited.yml --whole-file; serin publish $T@gray"),
              HasSubstr("holds the whole file"));
  Release({{"db.password", "new-password"}}, kYaml);
  EXPECT_EQ(CanaryFile(), ShopWith({{"30", "5"}}));
  EXPECT_THAT(Sh("serin branch list $T"), HasSubstr("whole file"));
  EXPECT_THAT(Sh("serin get $T@gray --explain"), HasSubstr("a whole file"));

  EXPECT_THAT(Said("serin split $T@gray"), HasSubstr("\"db.password\" as the parent has it"));
  Publish(gray_);
  EXPECT_EQ(CanaryFile(), ShopWith({{"30", "5"}, {"old-", "new-"}}));
  EXPECT_THAT(Sh("serin branch list $T"), Not(HasSubstr("whole file")));
}

TEST_F(FileLayerTest, AWholeFileOverrideSplitsToo) {
  const std::string names = OverridePublicFile();
  Sh(names + "echo 'timeout: 5' | serin import $O - --whole-file; serin publish $O --force");
  EXPECT_EQ(ServedFile("", public_name_), "timeout: 5\n");
  Sh(names + "serin split $O; serin publish $O");
  EXPECT_EQ(ServedFile("", public_name_), ShopWith({{"30", "5"}}));
}

TEST_F(FileLayerTest, PromotingAWholeFileKeepsWhatTheParentHasPublished) {
  PublishShop();
  StartCanary();
  WriteFile("edited.yml", ShopWith({{"30", "5"}}));
  Sh("serin import $T@gray edited.yml --whole-file; serin publish $T@gray");
  Release({{"db.password", "new-password"}}, kYaml);

  const auto preview = Must(
      Call<v1::DiffResponse, v1::DiffRequest>("against_parent: true name: '" + Name(gray_) + "'"));
  Promote(gray_);
  EXPECT_EQ(ServedFile(), ShopWith({{"30", "5"}, {"old-", "new-"}}));
  EXPECT_EQ(preview.changes(0).new_value(), ServedFile());
}

class LineMergeTest : public FileTest, public ::testing::WithParamInterface<const char*> {
 protected:
  void SetUp() override {
    FileTest::SetUp();
    CreateNamespace(GetParam());
    Import(Text(1, 1), main_);
    Publish(main_);
  }
  static std::string Text(int first, int last) {
    return absl::StrCat("<r>\n<a>", first, "</a>\n<b/>\n<c>", last, "</c>\n</r>\n");
  }
  void ReleaseText(int first, int last, const std::string& place) const {
    Import(Text(first, last), place);
    Publish(place);
  }

  const std::string main_ = std::string("dev/default/") + GetParam();
  const std::string gray_ = main_ + "@gray";
};

TEST_P(LineMergeTest, PromoteMergesOtherLinesAndRefusesTheSameOne) {
  CreateBranch(gray_);
  ReleaseText(2, 1, gray_);
  ReleaseText(1, 3, main_);
  Promote(gray_);
  EXPECT_EQ(ServedFile("", GetParam()), Text(2, 3));

  CreateBranch(gray_);
  ReleaseText(4, 3, gray_);
  ReleaseText(5, 6, main_);
  EXPECT_THAT(Refused("serin branch promote shop/" + gray_), HasSubstr("has changed line 2"));
  Sh("serin branch promote --force shop/" + gray_);
  EXPECT_EQ(ServedFile("", GetParam()), Text(4, 6));
}

TEST_P(LineMergeTest, RollbackMergesIntoTheDraftAndRefusesTheSameLine) {
  ReleaseText(2, 1, main_);
  Import(Text(2, 3), main_);
  Rollback(main_);
  EXPECT_EQ(DraftValues(main_).at("content"), Text(1, 3));

  Publish(main_);
  Import(Text(1, 4), main_);
  EXPECT_THAT(Refused("serin rollback shop/" + main_), HasSubstr("its own edit of line 4"));
  Sh("serin rollback --force shop/" + main_);
  EXPECT_EQ(ServedFile("", GetParam()), Text(1, 1));
  EXPECT_EQ(DraftValues(main_).at("content"), Text(1, 4));
}

INSTANTIATE_TEST_SUITE_P(XmlAndText, LineMergeTest, ::testing::Values("page.xml", "page.txt"));

}  // namespace
}  // namespace serin::test
