// The console's way into the portal, without a browser.

#include <regex>

#include "tests/e2e/core/cli_test.h"
#include "tests/e2e/core/curl.h"
#include "tests/e2e/core/stored_state.h"
#include "tests/support/concurrently.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

class SignInTest : public CommandLineTest<StackTest> {
 protected:
  static constexpr const char* kMark = "X-Serin-Console: 1";
  static constexpr const char* kPassword = "correct horse 马";

  void SetUp() override {
    StackTest::SetUp();
    Database().Run("DELETE FROM sign_in_attempts");
    Out(
        absl::StrCat("serin user create shop; serin grant add shop --role owner --on shop; printf "
                     "'\\xef\\xbb\\xbf",
                     kPassword, "\\r\\n' | serin user password shop"));
  }

  // Returns the head of the answer.
  std::string SignIn(const std::string& password, const std::string& curl_options = "") const {
    WriteFile("attempt", nlohmann::json{{"user", app()}, {"password", password}}.dump());
    return Out(absl::StrCat("curl -s --noproxy '*' -o /dev/null -D - --data-binary @attempt -H '",
                            kMark, "' ", curl_options, " $SERIN_PORTAL_URL/console/sign-in"));
  }

  std::string NewCookie() const {
    const std::string head = SignIn(kPassword);
    std::smatch cookie;
    EXPECT_TRUE(std::regex_search(head, cookie, std::regex("serin_session=[0-9a-f]+"))) << head;
    return "Cookie: other=1; " + cookie.str();
  }

  CurlAnswer Ask(const std::vector<std::string>& headers,
                 const std::string& path = "/serin.v1.AccessService/GetCaller",
                 const std::string& body = "{}") const {
    return AskWithCurl(portal(), {.path = path, .body = body, .headers = headers});
  }
};

TEST_F(SignInTest, TheCookieIsHiddenFromScriptsAndWorksOnlyForTheConsolesOwnPage) {
  EXPECT_THAT(SignIn(kPassword),
              AllOf(HasSubstr("; HttpOnly; SameSite=Strict"), Not(HasSubstr("Secure"))));
  EXPECT_THAT(SignIn(kPassword, "-H 'Origin: https://serin.example'"), HasSubstr("; Secure"));
  EXPECT_THAT(SignIn(kPassword, "-H 'Sec-Fetch-Site: same-site'"), StartsWith("HTTP/1.1 403"));
  const std::string cookie = NewCookie();

  EXPECT_EQ(Ask({cookie, kMark}).At("/user"), "users/" + app());
  EXPECT_EQ(Ask({cookie}).status, 401);
  EXPECT_EQ(Ask({cookie, kMark, "Sec-Fetch-Site: cross-site"}).status, 401);
  EXPECT_EQ(Ask({"Authorization: Bearer " + cookie.substr(cookie.rfind('=') + 1)}).status, 401);
  EXPECT_EQ(Ask({cookie}, "/console/sign-out").status, 403);
}

TEST_F(SignInTest, ASessionEndsInEachOfTheWaysThatItShould) {
  for (const std::string& command : std::vector<std::string>{
           absl::StrCat("echo ", kPassword, " | serin user password shop"),
           "serin token revoke console --user shop",
           "psql $SERIN_DATABASE_URL -c 'UPDATE console_sessions SET expire_time = now()'", "",
           "serin user disable shop"}) {
    const std::string cookie = NewCookie();
    ASSERT_EQ(Ask({cookie, kMark}).status, 200);
    if (command.empty()) Ask({cookie, kMark}, "/console/sign-out");
    Out(command);
    EXPECT_EQ(Ask({cookie, kMark}).status, 401) << command;
  }
  EXPECT_THAT(SignIn(kPassword), StartsWith("HTTP/1.1 401"));
}

TEST_F(SignInTest, WhatASessionHasScheduledOutlastsIt) {
  const std::string cookie = NewCookie();
  Out("serin env create shop --required-approvals 1");
  const nlohmann::json request{{"parent", "apps/" + app()},
                               {"reason", "why"},
                               {"action", {{"publish", {{"name", Name(app())}}}}}};
  const std::string name =
      Ask({cookie, kMark}, "/serin.v1.ChangeRequestService/CreateChangeRequest", request.dump())
          .At("/name");
  Ask({cookie, kMark}, "/console/sign-out");

  EXPECT_THAT(Out("serin request approve shop " + name.substr(name.rfind('/') + 1)),
              HasSubstr("is applied"));
  Must(Try<v1::DeleteEnvironmentRequest>("name: 'envs/$app' force: true"));
}

TEST_F(SignInTest, GuessesAreThrottledEvenAllAtOnceAndLockOutNoOtherAddress) {
  const std::string guess = nlohmann::json{{"user", app()}, {"password", "a wrong guess"}}.dump();
  const auto statuses =
      Concurrently(8, [&](int /*i*/) { return Ask({kMark}, "/console/sign-in", guess).status; });

  EXPECT_EQ(std::ranges::count(statuses, 401), 5);
  EXPECT_EQ(std::ranges::count(statuses, 429), 3);
  EXPECT_THAT(SignIn(kPassword), StartsWith("HTTP/1.1 429"));
  EXPECT_THAT(SignIn(kPassword, "--interface 127.0.0.2"), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(Json("serin audit list users/shop --kind refusal --json").size(), 5);

  Database().Run("UPDATE sign_in_attempts SET create_time = now() - interval '16 minutes'");
  EXPECT_THAT(SignIn(kPassword), StartsWith("HTTP/1.1 200"));
}

TEST_F(SignInTest, AnUnknownUserIsToldNoMoreThanOneWithAWrongPassword) {
  const auto answer_for = [&](const std::string& user) {
    return Ask({kMark}, "/console/sign-in", nlohmann::json{{"user", user}, {"password", ""}}.dump())
        .body;
  };
  Out("serin user create shop-without-password");

  EXPECT_THAT(answer_for(app()), HasSubstr("is wrong"));
  for (const std::string& user :
       {app() + "-without-password", app() + "-unknown", std::string("no name")}) {
    EXPECT_EQ(answer_for(user), answer_for(app()));
  }
}

TEST_F(SignInTest, APasswordIsKeptOnlyAsArgon2idAndChangingItInTheConsoleTakesTheOldOne) {
  const std::string cookie = NewCookie();
  const auto change = [&](const std::string& current, const std::string& next) {
    return Ask(
        {cookie, kMark}, "/serin.v1.AccessService/SetPassword",
        nlohmann::json{{"name", "users/" + app()}, {"currentPassword", current}, {"password", next}}
            .dump());
  };

  EXPECT_THAT(Database().Value("SELECT password_hash FROM users WHERE name = '" + app() + "'"),
              StartsWith("$argon2id$"));
  EXPECT_THAT(TablesHolding(Database(), "correct horse"), IsEmpty());
  EXPECT_EQ(change("a guess", "a new password").reason(), "WRONG_PASSWORD");
  EXPECT_THAT(change(kPassword, "short").message(), HasSubstr("at least 10"));
  EXPECT_EQ(change(kPassword, "a new password").status, 200);
  EXPECT_THAT(SignIn("a new password"), StartsWith("HTTP/1.1 200"));
}

}  // namespace
}  // namespace serin::test
