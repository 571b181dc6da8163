#include "absl/strings/match.h"

#include "tests/e2e/files/file_test.h"

namespace serin::test {
namespace {

struct ProfiledFile {
  const char* name;
  const char* target;
  const char* text;
};

class ProfileTest : public FileTest, public ::testing::WithParamInterface<ProfiledFile> {
 protected:
  void SetUp() override {
    FileTest::SetUp();
    Imported(GetParam().text, GetParam().name);
    Run("serin publish $F");
    AwaitReplicas();
  }
  std::string Run(const std::string& script) const { return Sh(target_ + script); }

  const std::string target_ = absl::StrCat("F=shop/dev/default/", GetParam().target, "\n");
};

TEST_P(ProfileTest, TheSdkGetsOnlyItsProfilesAndIsWarnedWithoutOne) {
  const sdk::Client dev(Options({.namespaces = {GetParam().target}, .profiles = {"dev"}}));
  EXPECT_EQ(dev.GetString("db.host"), "dev-db");
  EXPECT_EQ(dev.GetString("pool"), "4");

  const Outcome base = Attempt(target_ + "serin run $F --upper -- printenv DB_HOST POOL");
  EXPECT_EQ(base.out, "localhost\n4\n");
  EXPECT_THAT(base.err, HasSubstr(R"(without its sections for "dev", "prod")"));
  const Outcome prod =
      Attempt(target_ + "SERIN_PROFILES=prod serin run $F --upper -- printenv DB_HOST POOL");
  EXPECT_EQ(prod.out + prod.err, "prod-db\n99\n");
}

TEST_P(ProfileTest, TheAgentWritesTheActiveSectionsOrAll) {
  EXPECT_THAT(Run("serin agent $F --once --out f --profile dev >&2; cat f"),
              AllOf(HasSubstr("dev-db"), Not(HasSubstr("prod")), Not(HasSubstr("on-profile"))));
  EXPECT_THAT(Said(target_ + "serin agent $F --once --out g"), HasSubstr("--all-profiles"));
  EXPECT_THAT(Run("cat g"), AllOf(HasSubstr("localhost"), Not(HasSubstr("-db"))));
  EXPECT_EQ(Run("serin agent $F --once --out h --all-profiles >&2; cat h"), GetParam().text);
}

TEST_P(ProfileTest, AKeyIsAddressedWithinAProfile) {
  EXPECT_EQ(Run("serin export $F"), GetParam().text);
  Run("serin set $F db.host=dev-2 --profile dev; serin set $F pool=1 --profile test; serin unset "
      "$F pool --profile prod; serin publish $F");
  EXPECT_EQ(Run("for p in dev prod test; do serin get $F db.host --profile $p; serin get $F pool "
                "--profile $p; done"),
            "dev-2\n4\nprod-db\n4\nlocalhost\n1\n");
  EXPECT_EQ(Run("serin get $F db.host; serin get $F %prod.db.host"), "localhost\nprod-db\n");
}

TEST_P(ProfileTest, ABranchChangesOneProfile) {
  StartCanary(absl::StrCat("dev/default/", GetParam().target));
  Run("serin set $F@gray pool=50 --profile prod; serin set $F@gray pool=1 --profile test; serin "
      "publish $F@gray");
  EXPECT_EQ(Run("for p in dev prod test; do serin get $F@gray pool --profile $p; done"),
            "4\n50\n1\n");
}

TEST_P(ProfileTest, ASchemaHoldsForTheBaseAndForEachProfile) {
  Must(TrySchema("properties: {pool: {type: integer, minimum: 1}}", GetParam().target));
  Run("serin set $F pool=0");
  EXPECT_THAT(Refused(target_ + "serin publish $F"),
              AllOf(HasSubstr("minimum: 1"), Not(HasSubstr("profile"))));
  Run("serin discard $F; serin set $F pool=0 --profile dev");
  EXPECT_THAT(Refused(target_ + "serin publish $F"),
              HasSubstr("`minimum: 1` with the profile \"dev\""));
}

TEST_P(ProfileTest, AGroupBringsInItsProfiles) {
  Run("serin set $F spring.profiles.group.live=eu,big spring.profiles.group.big=prod; serin "
      "publish $F");
  AwaitReplicas();
  EXPECT_EQ(Run("serin get $F pool --profile live; serin run $F --profile live -- printenv pool"),
            "99\n99\n");
  EXPECT_THAT(Run("serin agent $F --once --out f --profile live >&2; cat f"), HasSubstr("prod-db"));
}

TEST_P(ProfileTest, ASectionForAPlatformCountsOnlyThere) {
  const std::string sections =
      absl::EndsWith(GetParam().name, ".yml")
          ? "---\nspring.config.activate.on-cloud-platform: kubernetes\npool: 7\n"
          : "#---\nspring.config.activate.on-cloud-platform=kubernetes\npool=7\n";
  Imported(GetParam().text + sections, GetParam().name);
  EXPECT_THAT(Run("serin set $F pool=5 fresh=1 >&2; serin set $F pool=8 --profile "
                  "'prod&cloud:kubernetes' >&2; serin publish $F >&2; serin export $F"),
              HasSubstr(sections));
  AwaitReplicas();
  EXPECT_EQ(Run(R"(unset KUBERNETES_SERVICE_HOST; serin run $F -- printenv pool
                   export KUBERNETES_SERVICE_HOST=127.0.0.1 KUBERNETES_SERVICE_PORT=1
                   serin run $F -- printenv pool; serin run $F --profile prod -- printenv pool)"),
            "5\n7\n8\n");
}

TEST_P(ProfileTest, AMarkHoldsInEveryProfile) {
  Run("serin secret mark $F db.host --force");
  EXPECT_THAT(Run("serin export $F"),
              AllOf(HasSubstr("99"), Not(HasSubstr("-db")), Not(HasSubstr("localhost"))));
}

TEST_F(FileTest, AKeyThatOnlyLooksLikeASectionStaysAKey) {
  Release({{"%cpu", "80"}, {"%cpu.limit", "90"}});
  const sdk::Client client(Options());
  EXPECT_EQ(client.GetString("%cpu"), "80");
  EXPECT_EQ(client.GetString("%cpu.limit"), "90");
  EXPECT_EQ(Sh("serin export shop/dev"), "%cpu=80\n%cpu.limit=90\n");
}

INSTANTIATE_TEST_SUITE_P(
    YamlAndProperties, ProfileTest,
    ::testing::Values(
        ProfiledFile{
            "application.yml", "application.yml",
            "pool: 4\ndb:\n  host: localhost\n"
            "---\nspring.profiles: dev\ndb:\n  host: dev-db\n"
            "---\nspring.config.activate.on-profile: prod\npool: 99\ndb:\n  host: prod-db\n"},
        ProfiledFile{"app.properties", "application",
                     "db.host=localhost\npool=4\n"
                     "#---\nspring.config.activate.on-profile=dev\ndb.host=dev-db\n"
                     "#---\nspring.config.activate.on-profile=prod\ndb.host=prod-db\npool=99\n"}),
    [](const auto& info) { return std::to_string(info.index); });

}  // namespace
}  // namespace serin::test
