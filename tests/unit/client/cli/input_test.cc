#include "client/cli/input/import_target.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/target.h"
#include "client/cli/input/time_argument.h"
#include "tests/support/status_matchers.h"

namespace serin::test {
namespace {

TEST(CliTargetTest, FillsInTheDefaultClusterAndNamespace) {
  EXPECT_EQ(Must(cli::ParseTarget("shop/dev@gray")).str(),
            "apps/shop/envs/dev/clusters/default/namespaces/application/branches/gray");
  EXPECT_EQ(Must(cli::ParseTarget("shop/dev/eu/db.yaml")).str(),
            "apps/shop/envs/dev/clusters/eu/namespaces/db.yaml");
}

TEST(CliTargetTest, IsShownInItsShortestForm) {
  for (const char* text : {"shop/dev", "shop/dev@gray", "shop/dev/eu", "shop/dev/default/db@b"}) {
    EXPECT_EQ(cli::DisplayName(Must(cli::ParseTarget(text)).str()), text);
  }
  EXPECT_EQ(cli::DisplayName(Must(cli::ParseTarget("shop/dev@b")).WithRelease(3).str()),
            "release 3 of shop/dev@b");
}

TEST(CliTargetTest, RefusesWhatIsNotATarget) {
  for (const char* text : {"", "shop", "shop@gray", "shop/", "shop//eu", "a/b/c/d/e", "shop/dev@",
                           "shop/dev@a@b", "shop/*"}) {
    EXPECT_THAT(cli::ParseTarget(text), FailsWith(reasons::kInvalidName)) << text;
  }
}

TEST(CliScopeTest, AStarMeansEveryAndAnEmptyPartIsRefused) {
  EXPECT_EQ(Must(cli::ParseScope("*")).str(), "apps/*");
  EXPECT_EQ(Must(cli::ParseScope("*/dev")).str(), "apps/*/envs/dev");
  EXPECT_EQ(cli::DisplayScope("apps/shop/envs/*/clusters/eu"), "shop/*/eu");
  for (const char* text : {"", "shop/", "/dev", "shop/dev@gray", "a/b/c/d/e"}) {
    EXPECT_THAT(cli::ParseScope(text), FailsWith(reasons::kInvalidName)) << text;
  }
}

std::string ImportGoesTo(const std::string& target, const std::string& file) {
  const cli::ImportTarget chosen = Must(cli::ChooseImportTarget(target, file));
  return cli::ShortTarget(chosen.name) + (chosen.may_create ? " or creates it" : "");
}

TEST(CliImportTargetTest, AFileFormatGoesToTheNamespaceOfItsName) {
  EXPECT_EQ(ImportGoesTo("shop/dev", "conf/application.yml"),
            "shop/dev/default/application.yml or creates it");
  EXPECT_EQ(ImportGoesTo("shop/dev/eu/db.json", "DB.json"), "shop/dev/eu/db.json or creates it");
  EXPECT_EQ(ImportGoesTo("shop/dev@gray", "db.xml"), "shop/dev/default/db.xml@gray");
}

TEST(CliImportTargetTest, AnyOtherFileGoesToApplication) {
  for (const char* file : {"app.properties", "java.security", "-", "a.yaml/config"}) {
    EXPECT_EQ(ImportGoesTo("shop/dev", file), "shop/dev") << file;
  }
}

TEST(CliImportTargetTest, RefusesOnlyAFileThatWouldBeMisread) {
  EXPECT_THAT(cli::ChooseImportTarget("shop/dev/default/application", "a.yml"),
              FailsWith(reasons::kInvalidField, "would read it as properties"));
  EXPECT_THAT(cli::ChooseImportTarget("shop/dev/default/db.yaml", "db.properties"),
              FailsWith(reasons::kInvalidField, "would read it as YAML"));
  EXPECT_EQ(ImportGoesTo("shop/dev/eu/db.yaml", "a.json"), "shop/dev/eu/db.yaml");
  EXPECT_EQ(ImportGoesTo("shop/dev/eu/db.yaml", "db.yaml.bak"), "shop/dev/eu/db.yaml");
  EXPECT_EQ(ImportGoesTo("shop/dev/eu/notes.txt", "a.xml"), "shop/dev/eu/notes.txt");
}

TEST(CliLifetimeTest, TakesDaysShorterSpansAndNever) {
  EXPECT_EQ(Must(cli::ParseLifetime("90d")), absl::Hours(90 * 24));
  EXPECT_EQ(Must(cli::ParseLifetime("1h30m")), absl::Minutes(90));
  EXPECT_EQ(Must(cli::ParseLifetime("never")), absl::InfiniteDuration());
  for (const char* text : {"", "90", "0d", "-1h", "d", "inf", "9223372036854775807d"}) {
    EXPECT_THAT(cli::ParseLifetime(text), FailsWith(reasons::kInvalidField)) << text;
  }
}

TEST(CliReadFileTest, StopsAtTheLimitOfAnEndlessFile) {
  EXPECT_THAT(cli::ReadFile("/dev/zero", 100), FailsWith(reasons::kLimitExceeded));
}

TEST(CliReadFileTest, AFolderIsNotAnEmptyFile) {
  EXPECT_EQ(Must(cli::ReadFile("/dev/null", 0)), "");
  EXPECT_THAT(std::string(cli::ReadFile("/", 100).status().message()),
              ::testing::HasSubstr("cannot read it"));
}

}  // namespace
}  // namespace serin::test
