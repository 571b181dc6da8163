// `serin export --all` and `serin apply`.

#include "tests/e2e/apollo/apollo_test.h"

namespace serin::test {
namespace {

class FolderTest : public ApolloMoveTest {
 protected:
  void SetUp() override {
    ApolloMoveTest::SetUp();
    CreateNamespace("db.yaml");
    Import("# Heading\n\n# Why\npool=8\nmode=fast\n");
    Import("host: a\nport: 1\n", "dev/default/db.yaml");
    Out("echo hunter2 | serin secret set shop/dev password; serin export --all git shop");
  }

  static constexpr const char* kInFolder = "cd git/shop/dev/default; ";
  std::string Edit(const std::string& script) const { return Out(kInFolder + script); }
};

TEST_F(FolderTest, WhatWasExportedChangesNothingEvenAfterGitOnWindowsHasHadIt) {
  EXPECT_EQ(Out("cd git; find . -type f | sort"),
            "./shop/dev/default/application.properties\n./shop/dev/default/db.yaml\n"
            "./shop/prod/default/application.properties\n./shop/prod/default/db.yaml\n");
  EXPECT_EQ(Edit("cat application.properties"),
            "# Heading\n\n# Why\npool=8\nmode=fast\npassword=<secret hidden>\n");
  Out("mkdir git/.git; touch git/.git/a.json git/README.md git/package.json");
  Edit(R"(sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' *; touch db.yaml~)");

  const Outcome outcome = Attempt("serin apply git/");

  EXPECT_EQ(outcome.out, "The drafts match the folder.\n");
  EXPECT_THAT(outcome.err, HasSubstr("left out: \"git/shop/dev/default/db.yaml~\"\n"));
}

TEST_F(FolderTest, ThePlanComesFirstAndThenTheDraftsMatch) {
  Edit(
      "sed -i 's/pool=8/pool=9/; /mode/d' application.properties; echo '{}' > new.json; cp "
      "new.json ../../prod/default");

  EXPECT_THAT(Out("serin apply git --dry-run"),
              AllOf(HasSubstr("shop/dev: change the draft"), HasSubstr("mode"),
                    HasSubstr("new.json: create the namespace"), HasSubstr("Would change 3 of 6")));
  EXPECT_EQ(DraftValues().at("pool"), "8");
  EXPECT_THAT(Notes("serin apply git"), HasSubstr("shop/dev: change the draft"));

  EXPECT_EQ(DraftValues(), (Values{{"pool", "9"}, {"password", "<secret hidden>"}}));
  EXPECT_EQ(Out("serin secret reveal shop/dev password --draft"), "hunter2\n");
  EXPECT_THAT(History(), IsEmpty());
  EXPECT_EQ(Out("serin export --all again shop >&2; diff -r git again; serin apply git --json"),
            "[]\n");
}

TEST_F(FolderTest, OneBadFileIsNamedAndNothingChanges) {
  Edit("echo pool=9 > application.properties");
  for (const auto& [mistake, cause] : std::vector<std::pair<std::string, std::string>>{
           {"echo 'a: [' > z.yaml", "z.yaml\": "},
           {"printf 'a=\\xe9' > z.properties", "not UTF-8"},
           {"touch ../z.properties", "must be at APP/ENV/CLUSTER/NAMESPACE"},
           {"touch DB.yaml", "are for the same namespace"},
           {"echo a=1 > ~/private; ln -s ~/private z.properties", "leads out of the folder"},
           {"mkdir ../zone; touch ../zone/application.properties", "zone"}}) {
    Out("rm -rf bad; cp -r git bad; cd bad/shop/dev/default; " + mistake);
    EXPECT_THAT(Refusal("serin apply bad"), HasSubstr(cause)) << mistake;
  }
  EXPECT_THAT(Refusal("serin apply missing"), HasSubstr("No such file"));
  EXPECT_THAT(Refusal("serin apply git --token " + NewUser(v1::ROLE_VIEWER)),
              HasSubstr("editor role"));
  EXPECT_EQ(DraftValues().at("pool"), "8");
}

TEST_F(FolderTest, AMissingClusterIsNamed) {
  EXPECT_THAT(Refusal("mkdir -p new/shop/dev/eu; echo a=1 >new/shop/dev/eu/application.properties; "
                      "serin apply new"),
              HasSubstr("cluster eu"));
}

TEST_F(FolderTest, AnExportHasOnlyWhatTheCallerMaySeeAndNamesFilesThatAreLeftOver) {
  Out("serin export --all theirs --token " + NewUser(v1::ROLE_VIEWER, "apps/$app/envs/prod"));
  EXPECT_EQ(Out("ls theirs/*"), "prod\n");

  EXPECT_THAT(Notes("serin namespace delete shop db.yaml; serin export --all git shop/dev"),
              HasSubstr("stay: \"git/shop/dev/default/db.yaml\"\n"));
}

}  // namespace
}  // namespace serin::test
