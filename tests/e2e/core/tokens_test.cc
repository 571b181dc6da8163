// The life of users and their tokens.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

#include "tests/e2e/core/cli_test.h"
#include "tests/e2e/core/stored_state.h"
#include "tests/support/concurrently.h"
#include "tests/support/stack_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// Has an editor of the app, the user `users/$app`.
class TokensTest : public CommandLineTest<StackTest> {
 protected:
  void SetUp() override {
    StackTest::SetUp();
    Must(Try<v1::CreateUserRequest>("user_id: '$app'"));
    Must(Try<v1::GrantRoleRequest>(kEditorGrant));
  }

  static std::string TokenRequest(const std::string& id, const std::string& fields = "") {
    return absl::StrCat("parent: 'users/$app' token_id: '", id, "' token { ", fields, " }");
  }
  Operator WithNewToken(const std::string& id, const std::string& fields = "") const {
    return As(Must(Call<v1::CreateTokenResponse, v1::CreateTokenRequest>(TokenRequest(id, fields)))
                  .secret());
  }
  static absl::Status TryToRead(const Operator& holder) {
    return holder.Try<v1::GetDraftRequest>("name: '$ns'");
  }

  static constexpr const char* kEditorGrant =
      "grant { grantee: 'users/$app' role: ROLE_EDITOR scope: 'apps/$app' }";
  static constexpr const char* kViewerLimit = "limits { role: ROLE_VIEWER scope: '$ns' }";
};

TEST_F(TokensTest, ATokenMayDoOnlyWhatBothItsLimitsAndItsUsersGrantsAllow) {
  const Operator token = WithNewToken("ci", kViewerLimit);
  const auto denied = FailsWith(reasons::kPermissionDenied);

  EXPECT_THAT(TryToRead(token), IsOk());
  EXPECT_THAT(token.Try<v1::DiscardDraftRequest>("name: '$ns'"), denied);
  EXPECT_THAT(token.Try<v1::GetDraftRequest>("name: '" + Name("prod") + "'"), denied);

  Must(Try<v1::RevokeRoleRequest>(kEditorGrant));
  EXPECT_THAT(TryToRead(token), denied);
}

TEST_F(TokensTest, ALimitCannotExceedTheUsersGrants) {
  for (const char* limit : {"limits { role: ROLE_RELEASER scope: 'apps/$app' }",
                            "limits { role: ROLE_EDITOR scope: 'apps/*' }"}) {
    EXPECT_THAT(Try<v1::CreateTokenRequest>(TokenRequest("ci", limit)),
                FailsWith(reasons::kPermissionDenied))
        << limit;
  }
}

TEST_F(TokensTest, OnlyAnUnlimitedTokenManagesItsUsersTokens) {
  const Operator unlimited = WithNewToken("laptop");
  const Operator limited = WithNewToken("ci", kViewerLimit);
  const std::string laptop = "name: 'users/$app/tokens/laptop'";
  const auto denied = FailsWith(reasons::kPermissionDenied);

  EXPECT_THAT(limited.Try<v1::CreateTokenRequest>(TokenRequest("wider")), denied);
  EXPECT_THAT(limited.Try<v1::RevokeTokenRequest>(laptop), denied);
  EXPECT_THAT(unlimited.Try<v1::CreateTokenRequest>(TokenRequest("wider")), IsOk());
  EXPECT_THAT(unlimited.Try<v1::RevokeTokenRequest>(laptop), IsOk());
}

TEST_F(TokensTest, AnExpiredTokenIsRefusedButStillListed) {
  const auto expiring = [](absl::Time time) {
    return absl::StrCat("expire_time { seconds: ", absl::ToUnixSeconds(time), " }");
  };
  const Operator token = WithNewToken("ci", expiring(absl::Now() + absl::Hours(1)));
  ASSERT_THAT(TryToRead(token), IsOk());

  // As if an hour had passed.
  Database().Run(absl::StrCat("UPDATE tokens SET expire_time = expire_time - interval '1 hour' ",
                              "WHERE user_id = (SELECT id FROM users WHERE name = '", app(), "')"));

  EXPECT_THAT(TryToRead(token), FailsWith(reasons::kUnauthenticated));
  const auto listed =
      Must(Call<v1::ListTokensResponse, v1::ListTokensRequest>("parent: 'users/$app'"));
  EXPECT_EQ(listed.tokens_size(), 1);
  EXPECT_THAT(Try<v1::CreateTokenRequest>(TokenRequest("late", expiring(absl::UnixEpoch()))),
              FailsWith(reasons::kInvalidField, "past"));
}

TEST_F(TokensTest, AnExpiryThatIsNoValidTimeIsRefused) {
  for (const char* time :
       {"seconds: 253402300800", "seconds: 9223372036854775807", "seconds: 4102444800 nanos: -1"}) {
    const std::string request = TokenRequest("ci", absl::StrCat("expire_time { ", time, " }"));
    for (const char* mode : {"", " validate_only: true"}) {
      EXPECT_THAT(Try<v1::CreateTokenRequest>(request + mode), FailsWith(reasons::kInvalidField))
          << time << mode;
    }
  }
}

TEST_F(TokensTest, ARevokedTokenStopsAtOnceAndReusingItsNameDoesNotReviveIt) {
  const Operator old_token = WithNewToken("ci");
  ASSERT_THAT(TryToRead(old_token), IsOk());

  Must(Try<v1::RevokeTokenRequest>("name: 'users/$app/tokens/ci'"));

  EXPECT_THAT(TryToRead(old_token), FailsWith(reasons::kUnauthenticated));
  EXPECT_THAT(TryToRead(WithNewToken("ci")), IsOk());
  EXPECT_THAT(TryToRead(old_token), FailsWith(reasons::kUnauthenticated));
}

TEST_F(TokensTest, ADisabledUsersTokensAreRefusedUntilTheyAreEnabled) {
  const Operator token = WithNewToken("ci");

  Must(Try<v1::UpdateUserRequest>("user { name: 'users/$app' disabled: true }"));
  EXPECT_THAT(TryToRead(token), FailsWith(reasons::kUnauthenticated));

  Must(Try<v1::UpdateUserRequest>("user { name: 'users/$app' } update_mask { paths: 'disabled' }"));
  EXPECT_THAT(TryToRead(token), IsOk());
}

TEST_F(TokensTest, ADeletedUsersTokensAndGrantsDoNotPassToTheirNamesake) {
  const Operator old_token = WithNewToken("ci");

  Must(Try<v1::DeleteUserRequest>("name: 'users/$app'"));
  Must(Try<v1::CreateUserRequest>("user_id: '$app'"));

  EXPECT_THAT(TryToRead(old_token), FailsWith(reasons::kUnauthenticated));
  EXPECT_THAT(TryToRead(WithNewToken("ci")), FailsWith(reasons::kPermissionDenied));
}

TEST_F(TokensTest, ASecretIsShownOnceAndKeptOnlyAsAHash) {
  const auto request = Request<v1::CreateTokenRequest>(TokenRequest("ci") + " request_id: '$app'");
  const std::string secret = Must(Call<v1::CreateTokenResponse>(request)).secret();
  ASSERT_THAT(TryToRead(As(secret)), IsOk());

  EXPECT_EQ(Must(Call<v1::CreateTokenResponse>(request)).secret(), "");
  EXPECT_THAT(TablesHolding(Database(), secret.substr(secret.size() - 32)), IsEmpty());
  const std::string hash = Database().Value("SELECT encode(sha256('" + secret + "'), 'hex')");
  EXPECT_THAT(TablesHolding(Database(), hash), Contains("tokens"));
  for (const stack::Server& server : stack().servers()) {
    EXPECT_THAT(Must(files::ReadFile(server.log())), Not(HasSubstr(secret))) << server.name();
  }
}

TEST_F(TokensTest, RevokingATokenEndsItsDescendantsAndNoOthers) {
  Out(R"(
    serin token create laptop --user shop > laptop
    serin token create desktop --user shop > desktop
    serin token create child --token $(cat laptop) > child
    serin token create grandchild --token $(cat child) > grandchild)");
  EXPECT_THAT(Out("serin token list --user shop"), ContainsRegex("grandchild .* shop/child"));

  EXPECT_THAT(Out("serin token revoke laptop --token $(cat desktop)"),
              AllOf(HasSubstr("shop/child, shop/grandchild"), Not(HasSubstr("desktop"))));

  for (const char* token : {"laptop", "child", "grandchild"}) {
    EXPECT_THAT(Refusal(absl::StrCat("serin whoami --token $(cat ", token, ")")),
                HasSubstr("revoked"));
  }
  EXPECT_EQ(Json("serin token list --token $(cat desktop) --json").size(), 1);
  EXPECT_EQ(Json("serin audit list users/shop/tokens/grandchild --json").at(0).at("message"),
            "revoked with users/shop/tokens/laptop");
}

TEST_F(TokensTest, AChildExpiresNoLaterThanItsParent) {
  Out("serin token create brief --user shop --expires 1h > brief");
  const auto expiry_of = [&](const std::string& arguments) {
    return Json("serin token create --json --token $(cat brief) " + arguments)
        .at("token")
        .value("expireTime", "never");
  };
  const std::string parents = Json("serin token list --user shop --json").at(0).at("expireTime");

  EXPECT_EQ(expiry_of("endless --expires never"), parents);
  EXPECT_EQ(expiry_of("long --expires 30d"), parents);
  EXPECT_LT(expiry_of("short --expires 5m"), parents);
  EXPECT_THAT(Notes("serin token create told --token $(cat brief)"),
              HasSubstr("no later than its parent"));
}

TEST_F(TokensTest, NoChildThatIsMadeDuringTheRevocationSurvivesIt) {
  const Operator leaked = WithNewToken("leaked");

  const auto outcomes = Concurrently(16, [&](int i) {
    return i == 8 ? Try<v1::RevokeTokenRequest>("name: 'users/$app/tokens/leaked'")
                  : leaked.Try<v1::CreateTokenRequest>(TokenRequest(absl::StrCat("child", i)));
  });

  EXPECT_THAT(outcomes[8], IsOk());
  EXPECT_EQ(Json("serin token list --user shop --json").size(), 0);
}

TEST_F(TokensTest, RevokingAnAdministratorsTokenEndsOrNamesEveryWayBackIn) {
  Out(R"(
    serin token create shop-leaked > leaked
    export SERIN_TOKEN=$(cat leaked)
    serin user create shop-mole
    serin grant add shop-mole --role owner --on shop
    serin token create spare --user shop-mole > spare
    echo 'a way back in' | serin user password shop-mole
    serin grant add shop --role owner --on shop/prod --token $(cat spare))");
  EXPECT_THAT(Out("serin token list --all"), ContainsRegex("shop-mole/spare .* admin/shop-leaked"));

  // With itself, so that nothing can be looked up afterwards.
  const Outcome revoked = Attempt("serin token revoke shop-leaked --token $(cat leaked)");

  EXPECT_THAT(revoked.out, HasSubstr("shop-mole/spare"));
  EXPECT_THAT(revoked.err, AllOf(ContainsRegex("SetPassword +users/shop-mole"),
                                 ContainsRegex("GrantRole +apps/shop\n"),
                                 ContainsRegex("GrantRole +apps/shop/envs/prod")));
  Refusal("serin whoami --token $(cat spare)");
}

TEST_F(TokensTest, DeletingAUserEndsTheTokensThatTheyMadeForOthers) {
  Out(R"(
    serin user create shop-boss
    serin grant add shop-boss --role administrator
    serin token create gift --user shop --token $(serin token create t --user shop-boss) > gift)");

  EXPECT_THAT(Notes("serin user delete shop-boss"), HasSubstr("shop/gift"));

  Refusal("serin whoami --token $(cat gift)");
}

TEST_F(TokensTest, OnlyAnAdministratorListsEverybodysTokens) {
  EXPECT_THAT(WithNewToken("laptop").Try<v1::ListTokensRequest>("parent: 'users/*'"),
              FailsWith(reasons::kPermissionDenied));
}

class FreshInstallationTest : public PrivateStackTest {};

TEST_F(FreshInstallationTest, ANewBootstrapTokenTakesOverTheOldOnesChildrenAndSaysSo) {
  const Operator colleague = As(NewUser(v1::ROLE_VIEWER));
  const std::string child = Must(colleague.Call<v1::Caller>(v1::GetCallerRequest())).token().name();
  const std::string secret = "serin_" + std::string(64, 'a');
  const Operator successor = As(secret);

  admin().Stop();
  admin().command().arguments.push_back("--bootstrap_token_file=" + WriteFile("token", secret));
  Start(admin());
  ASSERT_TRUE(Eventually([&] { return successor.Try(v1::GetCallerRequest()).ok(); }));

  EXPECT_THAT(Try(v1::GetCallerRequest()), FailsWith(reasons::kUnauthenticated));
  EXPECT_THAT(colleague.Try(v1::GetCallerRequest()), IsOk());
  EXPECT_THAT(Must(files::ReadFile(admin().log())), HasSubstr("end with the new one: " + child));
  Must(successor.Try<v1::RevokeTokenRequest>("name: 'users/admin/tokens/bootstrap'"));
  EXPECT_THAT(colleague.Try(v1::GetCallerRequest()), FailsWith(reasons::kUnauthenticated));
}

TEST_F(FreshInstallationTest, SharesNoSecretWithAnother) {
  const stack::Stack& other = **TestStack::Shared();

  EXPECT_THAT(As(other.token()).Try(v1::GetCallerRequest()), FailsWith(reasons::kUnauthenticated));
  EXPECT_NE(stack().portal_credential(), other.portal_credential());
  EXPECT_NE(stack().config_credential(), other.config_credential());
}

TEST_F(FreshInstallationTest, AlwaysKeepsAnAdministrator) {
  const auto resignation = [](const Operator& who) {
    const std::string user = Must(who.Call<v1::Caller>(v1::GetCallerRequest())).user();
    return "grant { grantee: '" + user + "' role: ROLE_ADMINISTRATOR scope: 'apps/*' }";
  };
  const auto refused = FailsWith(reasons::kLastAdministrator);
  EXPECT_THAT(Try<v1::DeleteUserRequest>("name: 'users/admin'"), refused);
  EXPECT_THAT(Try<v1::UpdateUserRequest>("user { name: 'users/admin' disabled: true }"), refused);
  EXPECT_THAT(Try<v1::RevokeRoleRequest>(resignation(*this)), refused);

  std::vector<Operator> administrators = {As(stack().token())};
  while (administrators.size() < 8) {
    administrators.push_back(As(NewUser(v1::ROLE_ADMINISTRATOR, "apps/*")));
  }
  const auto results = Concurrently(8, [&](int i) {
    return administrators[i].Try<v1::RevokeRoleRequest>(resignation(administrators[i]));
  });

  EXPECT_THAT(results, Contains(IsOk()).Times(7));
  EXPECT_THAT(results, Contains(refused));
}

}  // namespace
}  // namespace serin::test
