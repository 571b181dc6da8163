// The console's way into the portal, without a browser.

#include <atomic>
#include <future>
#include <regex>

#include "serin/v1/imports.pb.h"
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

TEST_F(SignInTest, ASessionStaysEndedWhenItsUserIsEnabledAgain) {
  const std::string cookie = NewCookie();

  Out("serin user disable shop; serin user enable shop");

  EXPECT_EQ(Ask({cookie, kMark}).status, 401);
  EXPECT_EQ(Ask({NewCookie(), kMark}).status, 200);
}

TEST_F(SignInTest, ASessionStaysEndedWhenAnImportDisablesAndEnablesItsUser) {
  const auto bring = [&](const char* disabled) {
    Must(Try<v1::ImportDataRequest>(
        absl::StrCat("users { name: 'users/$app' disabled: ", disabled, " }")));
  };
  Out("serin user delete shop");
  bring("false");
  Out(absl::StrCat("echo ", kPassword, " | serin user password shop"));
  const std::string cookie = NewCookie();

  bring("true");
  bring("false");

  EXPECT_EQ(Ask({cookie, kMark}).status, 401);
}

TEST_F(SignInTest, ATokenMadeInTheConsoleOutlastsTheSessionAndEndsWithTheConsolesToken) {
  const std::string cookie = NewCookie();
  const std::string secret =
      Ask({cookie, kMark}, "/serin.v1.AccessService/CreateToken",
          nlohmann::json{{"parent", "users/" + app()}, {"tokenId", "laptop"}}.dump())
          .At("/secret");

  Ask({cookie, kMark}, "/console/sign-out");
  EXPECT_THAT(As(secret).Try(v1::GetCallerRequest()), IsOk());

  EXPECT_THAT(Out("serin token revoke console --user shop"), HasSubstr("shop/laptop"));
  EXPECT_THAT(As(secret).Try(v1::GetCallerRequest()), FailsWith(reasons::kUnauthenticated));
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
  Out("serin env update shop --required-approvals 0; serin env delete shop --force");
}

TEST_F(SignInTest, GuessesAreThrottledEvenAllAtOnceAndLockOutNoOtherAddress) {
  const std::string guess = nlohmann::json{{"user", app()}, {"password", "a wrong guess"}}.dump();
  const auto statuses =
      Concurrently(8, [&](int /*i*/) { return Ask({kMark}, "/console/sign-in", guess).status; });

  EXPECT_EQ(std::ranges::count(statuses, 401), 5);
  EXPECT_EQ(std::ranges::count(statuses, 429), 3);
  EXPECT_THAT(SignIn(kPassword), StartsWith("HTTP/1.1 429"));
  EXPECT_THAT(SignIn(kPassword, "--interface 127.0.0.2"), StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(Out("serin audit list users/shop --kind refusal --json | jq -c 'map(.count)'"),
            "[\"5\"]\n");

  Database().Run("UPDATE sign_in_attempts SET create_time = now() - interval '16 minutes'");
  EXPECT_THAT(SignIn(kPassword), StartsWith("HTTP/1.1 200"));
}

TEST_F(SignInTest, OtherUsersFailuresAtTheSameAddressLockNobodyOut) {
  const auto statuses = Concurrently(55, [&](int i) {
    const nlohmann::json guess{{"user", absl::StrCat(app(), i % 11)},
                               {"password", "a wrong guess"}};
    return Ask({kMark}, "/console/sign-in", guess.dump()).status;
  });

  EXPECT_THAT(statuses, ::testing::Each(401));
  EXPECT_THAT(SignIn(kPassword), StartsWith("HTTP/1.1 200"));
}

TEST_F(SignInTest, AnAdministratorsResetLiftsALock) {
  for (int i = 0; i < 5; ++i) SignIn("a wrong guess");
  ASSERT_THAT(SignIn(kPassword), StartsWith("HTTP/1.1 429"));

  Out("echo 'a new password' | serin user password shop");

  EXPECT_THAT(SignIn("a new password"), StartsWith("HTTP/1.1 200"));
}

TEST_F(SignInTest, ATokenAloneCannotSetItsUsersPassword) {
  WriteFile("current", absl::StrCat(kPassword, "\n"));
  Out("serin user create shop-new");
  const auto set_own = [](const std::string& user) {
    return absl::StrCat("echo 'a new password' | serin user password ", user,
                        " --token $(serin token create t$RANDOM --user ", user, ")");
  };

  EXPECT_THAT(Refusal(set_own("shop")), HasSubstr("--current-password-file"));
  EXPECT_THAT(Refusal(set_own("shop-new")), HasSubstr("first password"));
  EXPECT_THAT(Refusal(set_own("admin")), HasSubstr("takes the current one"));
  EXPECT_THAT(SignIn("a new password"), StartsWith("HTTP/1.1 401"));

  Out(set_own("shop") + " --current-password-file current");
  EXPECT_THAT(SignIn("a new password"), StartsWith("HTTP/1.1 200"));
  // The bootstrap token is how an operator gets back in.
  EXPECT_THAT(Try<v1::SetPasswordRequest>(
                  "name: 'users/admin' password: 'a new password' validate_only: true"),
              IsOk());
}

TEST_F(SignInTest, GuessesAtTheCurrentPasswordAreThrottledAndAudited) {
  const std::string cookie = NewCookie();
  const auto change = [&](const std::string& current, bool validate_only) {
    const nlohmann::json request{{"name", "users/" + app()},
                                 {"currentPassword", current},
                                 {"password", "a new password"},
                                 {"validateOnly", validate_only}};
    return Ask({cookie, kMark}, "/serin.v1.AccessService/SetPassword", request.dump()).reason();
  };

  const auto refusals = Concurrently(8, [&](int i) { return change("a wrong guess", i % 2 == 0); });

  EXPECT_EQ(std::ranges::count(refusals, "WRONG_PASSWORD"), 5);
  EXPECT_EQ(change(kPassword, false), "TOO_MANY_ATTEMPTS");
  EXPECT_EQ(Out("serin audit list users/shop --kind refusal --json | jq -c 'map(.count)'"),
            "[\"5\"]\n");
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

// Its portal is behind the proxies 127.0.0.1 and 10.9.0.0/16.
class ProxiedSignInTest : public CommandLineTest<PrivateStackTest> {
 protected:
  static constexpr const char* kRight = "correct horse";

  void SetUp() override {
    PrivateStackTest::SetUp();
    Out(absl::StrCat("serin user create shop; echo ", kRight, " | serin user password shop"));
    portal().Stop();
    portal().command().arguments.emplace_back("--trusted_proxies=127.0.0.1,10.9.0.0/16");
    StartAll();
  }

  int SignIn(const std::string& user, const std::string& password,
             const std::vector<std::string>& forwarded_for) const {
    CurlQuestion question{.path = "/console/sign-in",
                          .body = nlohmann::json{{"user", user}, {"password", password}}.dump(),
                          .headers = {"X-Serin-Console: 1"}};
    for (const std::string& hops : forwarded_for) {
      question.headers.push_back("X-Forwarded-For: " + hops);
    }
    return AskWithCurl(portal(), question).status;
  }

  std::string LastSignIn() const {
    return Json("serin audit list users/shop --json").at(0).at("message");
  }
};

TEST_F(ProxiedSignInTest, TheCallerIsTheNearestHopThatIsNotATrustedProxy) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{}, "127.0.0.1"},
      {{"192.0.2.1"}, "192.0.2.1"},
      {{"198.51.100.1, 192.0.2.2, 10.9.3.4"}, "192.0.2.2"},
      {{"198.51.100.1", "192.0.2.3:5000"}, "192.0.2.3"},
      {{"[2001:db8::1]:5000"}, "2001:db8::1"},
      {{"198.51.100.1, unknown, 10.9.3.4"}, "10.9.3.4"}};
  for (const auto& [headers, caller] : cases) {
    ASSERT_EQ(SignIn(app(), kRight, headers), 200);
    EXPECT_EQ(LastSignIn(), "from " + caller);
  }

  Out(R"(curl -s --noproxy '*' --interface 127.0.0.2 -H 'X-Serin-Console: 1' \
    -H 'X-Forwarded-For: 192.0.2.1' -d '{"user": "shop"}' $SERIN_PORTAL_URL/console/sign-in)");
  EXPECT_EQ(LastSignIn(), "from 127.0.0.2");
}

TEST_F(ProxiedSignInTest, AStrangersGuessesLockAUserOutOnlyOnTheStrangersNetwork) {
  for (int i = 1; i <= 5; ++i) SignIn(app(), "a wrong guess", {absl::StrCat("2001:db8::", i)});

  EXPECT_EQ(SignIn(app(), kRight, {"2001:db8::6"}), 429);
  EXPECT_EQ(SignIn(app(), kRight, {"192.0.2.1"}), 200);
}

TEST_F(ProxiedSignInTest, MoreSignInsThanCanWaitAreRefusedAndHoldUpNobodyElse) {
  // They pile up while the admin service waits for this lock.
  Sql holder = Database();
  holder.Run("SELECT pg_advisory_lock(hashtext('serin sign-in'))");
  std::atomic<int> answered = 0;
  auto crowd = std::async(std::launch::async, [&] {
    return Concurrently(70, [&](int /*i*/) {
      const int status = SignIn("nobody", "a wrong guess", {"192.0.2.1"});
      ++answered;
      return status;
    });
  });
  EXPECT_TRUE(Eventually([&] { return answered > 0; }));

  EXPECT_EQ(
      AskWithCurl(portal(), {.path = "/serin.v1.AccessService/GetCaller", .token = stack().token()})
          .status,
      200);
  auto elsewhere =
      std::async(std::launch::async, [&] { return SignIn(app(), kRight, {"192.0.2.2"}); });
  holder.Run("SELECT pg_advisory_unlock_all()");

  EXPECT_EQ(elsewhere.get(), 200);
  EXPECT_THAT(crowd.get(), ::testing::Contains(503));
}

}  // namespace
}  // namespace serin::test
