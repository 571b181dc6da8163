#include "tests/e2e/core/cli_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

using CliManagementTest = CommandLineTest<StackTest>;

TEST_F(CliManagementTest, AnUpdateChangesOnlyWhatWasGiven) {
  Out("serin app create shop-2 --display-name Two --description old");
  const nlohmann::json updated = Json("serin app update shop-2 --description '' --json");
  EXPECT_EQ(updated["displayName"], "Two");
  EXPECT_EQ(updated["description"], "");
  EXPECT_THAT(Out("serin app list"), HasSubstr("shop-2"));
  EXPECT_THAT(Out("serin app show shop-2"), HasSubstr("Two"));
  EXPECT_EQ(Out("serin app delete shop-2 --json"), "{}\n");
  EXPECT_THAT(Refusal("serin app show shop-2"), HasSubstr("serin app list"));
}

TEST_F(CliManagementTest, AnEnvironmentInUseNeedsForceToDelete) {
  Out("serin env create shop-env; serin set shop/shop-env k=1; serin publish shop/shop-env");
  EXPECT_THAT(Refusal("serin watch shop/shop-env"), HasSubstr("--config-address"));
  Out("serin env update shop-env --config-address 127.0.0.1:9082");
  EXPECT_THAT(Out("serin env show shop-env"), HasSubstr("127.0.0.1:9082"));
  EXPECT_THAT(Refusal("serin env delete shop-env"), HasSubstr("--force"));
  Out("serin env delete shop-env --force");
  EXPECT_THAT(Out("serin env list"), AllOf(HasSubstr("prod"), Not(HasSubstr("shop-env"))));
}

TEST_F(CliManagementTest, ExplainNamesTheClusterAndPublicNamespaceOfEachValue) {
  Out(R"(
    serin app create shop-infra
    serin namespace create shop-infra shop-common --public
    serin set shop-infra/dev/default/shop-common region=us retries=3
    serin publish shop-infra/dev/default/shop-common
    serin cluster create shop/dev eu
    serin namespace override shop/dev shop-common
    serin set shop/dev/default/shop-common retries=5
    serin publish shop/dev/default/shop-common)");
  EXPECT_EQ(Out("serin get shop/dev/eu/shop-common --explain"),
            "From release 1 of shop-infra/dev/default/shop-common, cluster default, public "
            "namespace:\n  region=us\n"
            "From release 1 of shop/dev/default/shop-common, cluster default:\n  retries=5\n");
  EXPECT_THAT(Out("serin namespace list shop/dev"),
              HasSubstr("overrides shop-common of shop-infra"));
  EXPECT_THAT(Out("serin namespace list --public"), HasSubstr("shop-common"));
  EXPECT_THAT(Out("serin namespace show shop-infra shop-common"), HasSubstr("public"));
  EXPECT_THAT(Out("serin cluster show shop/dev/eu"), HasSubstr("shop/dev/eu"));

  Out("serin namespace override shop/dev shop-common --remove");
  EXPECT_EQ(Out("serin get shop/dev/eu/shop-common retries"), "3\n");
  Out("serin namespace delete shop-infra shop-common; serin cluster delete shop/dev eu");
  EXPECT_EQ(Json("serin cluster list shop/dev --json").size(), 1);
}

TEST_F(CliManagementTest, ATokenIsHeldToItsRoleUntilItIsRevoked) {
  EXPECT_THAT(Notes("serin token create shop-ci --role editor --on shop/dev > token"),
              HasSubstr("90d"));
  const std::string as_ci = "SERIN_TOKEN=$(cat token) ";
  Out(as_ci + "serin set shop/dev k=1");
  EXPECT_THAT(Refusal(as_ci + "serin publish shop/dev"), HasSubstr("serin whoami"));
  Refusal(as_ci + "serin set shop/prod k=1");
  EXPECT_THAT(Out(as_ci + "serin whoami"), HasSubstr("editor on shop/dev"));
  Out("serin token revoke shop-ci");
  EXPECT_THAT(Refusal(as_ci + "serin whoami"), HasSubstr("token from SERIN_TOKEN was refused"));
}

TEST_F(CliManagementTest, AUserActsByTheirGrantsWhileEnabled) {
  Out(R"(
    serin user create shop-ada
    serin user update shop-ada --email ada@example.com
    serin grant add shop-ada --role editor --on 'shop/*/default'
    serin token create laptop --user shop-ada --expires never > token)");
  const std::string edit = "serin set shop/prod k=1 --token $(cat token)";
  EXPECT_THAT(Out("serin grant list shop-ada"), HasSubstr("editor  shop/*/default"));
  EXPECT_THAT(Out("serin token list --user shop-ada"), HasSubstr("never"));
  Out("serin user disable shop-ada");
  Refusal(edit);
  Out("serin user enable shop-ada");
  EXPECT_THAT(Out("serin user show shop-ada"), HasSubstr("ada@example.com"));
  Out(edit);
  Out("serin grant remove shop-ada --role editor --on 'shop/*/default'");
  Refusal(edit);
  Out("serin user delete shop-ada");
  EXPECT_THAT(Out("serin user list"), Not(HasSubstr("shop-ada")));
}

TEST_F(CliManagementTest, ListsFollowEveryPage) {
  constexpr int kMoreThanAPage = 1001;
  Out("serin user create shop-many");
  for (int i = 0; i < kMoreThanAPage; ++i) {
    Must(Try<v1::CreateTokenRequest>(
        absl::StrCat("parent: 'users/$app-many' token_id: 't", i, "'")));
  }
  EXPECT_EQ(Json("serin token list --user shop-many --json").size(), kMoreThanAPage);
}

TEST_F(CliManagementTest, ALoginIsCheckedKeptAndUsedOnlyForItsPortal) {
  const std::string bare = "unset SERIN_PORTAL SERIN_TOKEN; ";
  EXPECT_THAT(Refusal("echo wrong | serin login $SERIN_PORTAL"), HasSubstr("refused"));
  EXPECT_THAT(Refusal(bare + "serin whoami"), HasSubstr("serin login"));

  Out("echo $SERIN_TOKEN | serin login $SERIN_PORTAL --context work");
  EXPECT_THAT(Out(bare + "serin whoami"), HasSubstr("from context \"work\""));
  EXPECT_THAT(Out("serin context list --json"), Not(HasSubstr(stack().token())));
  EXPECT_THAT(Refusal(bare + "serin whoami --portal " + replica().address()),
              HasSubstr("no token"));

  Out("serin login --context viewer --token " + NewUser(v1::ROLE_VIEWER));
  Refusal(bare + "serin set shop/dev k=1");
  Out(bare + "serin context use work; serin set shop/dev k=1; serin context delete work");
  EXPECT_THAT(Refusal(bare + "serin whoami"), HasSubstr("no portal"));
}

TEST_F(CliManagementTest, AWrongCommandLineExitsWithTwo) {
  const Outcome outcome = Attempt("serin publish");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("usage: serin publish TARGET"));
  EXPECT_THAT(Out("serin publish --help"), HasSubstr("Examples:"));
}

}  // namespace
}  // namespace serin::test
