// Services whose names differ only in letter case.

#include "tests/e2e/registry/nacos_http_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class LetterCaseTest : public WithNacosHttp<RegistryTest> {
 protected:
  // Three spellings of a name that is no app's.
  std::string lower() const { return app() + "-pay"; }
  std::string upper() const { return app() + "-PAY"; }
  std::string mixed() const { return app() + "-Pay"; }

  static std::string About(const std::string& service) {
    return "service { name: '" + service + "' } ";
  }
};

TEST_F(LetterCaseTest, AnExactSpellingWinsAndALookUpFallsBackToTheOnlyOther) {
  EXPECT_THAT(AskAbout(lower(), "POST", "instance", first_), ok_);
  EXPECT_THAT(AddressesOf(upper()), ElementsAre("10.0.0.1:80"));
  EXPECT_THAT(AddressesOf(lower(), "groupName=default_group"), ElementsAre("10.0.0.1:80"));
  // An instance's own calls never fall back.
  EXPECT_EQ(AskAbout(upper(), "PUT", "instance/beat", first_).json()["code"], 20404);
  EXPECT_THAT(AskAbout(upper(), "DELETE", "instance", first_), ok_);

  EXPECT_THAT(AskAbout(upper(), "POST", "instance", second_), ok_);
  EXPECT_THAT(AddressesOf(lower()), ElementsAre("10.0.0.1:80"));
  EXPECT_THAT(AddressesOf(upper()), ElementsAre("10.0.0.2:80"));
  EXPECT_THAT(AddressesOf(mixed()), IsEmpty());

  EXPECT_THAT(AskAbout(upper(), "POST", "instance", first_), ok_);
  EXPECT_THAT(Serin({"instance", "drain", upper() + "/dev", "10.0.0.1:80"}).out,
              HasSubstr("Drained"));
  EXPECT_THAT(AddressesOf(lower()), ElementsAre("10.0.0.1:80"));
  EXPECT_THAT(AddressesOf(upper()), ElementsAre("10.0.0.2:80"));
  EXPECT_THAT(Serin({"service", "show", mixed() + "/dev"}).err, HasSubstr("letter case counts"));
}

TEST_F(LetterCaseTest, ASubscriberMovesToTheExactServiceAndBack) {
  const auto subscriber = At(replica(1)).Subscribe(About(upper()));
  const auto fallback = Hold(About(lower()) + Announce(1));
  subscriber->WaitFor(Lists("10.0.0.1"));

  const auto exact = Hold(About(upper()) + Announce(2));
  subscriber->WaitFor(Lists("10.0.0.2"));

  // Its holder hears of that, and the other's does not.
  EXPECT_THAT(AskAbout(upper(), "DELETE", "instance", second_), ok_);
  EXPECT_THAT(exact->WaitForEnd(), FailsWith(reasons::kNotRegistered));
  subscriber->WaitFor(Lists());

  EXPECT_EQ(Serin({"service", "delete", upper() + "/dev", "--yes"}).exit_code, 0);
  subscriber->WaitFor(Lists("10.0.0.1"));
  EXPECT_TRUE(fallback->IsOpen());
}

TEST_F(LetterCaseTest, HeartbeatsKeepOnlyTheirOwnSpellingAlive) {
  for (const std::string& name : {lower(), upper()}) {
    Register(About(name) + Announce(1) + "remove_after_ms: 2000");
  }
  WaitUntil("the silent one is removed", [&] {
    EXPECT_EQ(AskAbout(upper(), "PUT", "instance/beat", first_).json()["code"], 10200);
    return AddressesOf(lower()).empty();
  });
  EXPECT_THAT(AddressesOf(upper()), ElementsAre("10.0.0.1:80"));
}

TEST_F(LetterCaseTest, OneTenantNeverFallsBackToAnother) {
  const std::string tenant = "&namespaceId=" + lower();
  const std::string other = "&namespaceId=" + upper();
  const auto names_in = [&](const std::string& form) {
    return Ask("GET", "service/list", "pageNo=1&pageSize=9" + form).json()["doms"];
  };
  EXPECT_THAT(AskAbout("pay", "POST", "instance", first_ + tenant), ok_);
  EXPECT_THAT(AddressesOf("pay", other), IsEmpty());
  EXPECT_THAT(names_in(other), IsEmpty());

  EXPECT_THAT(AskAbout("pay", "POST", "instance", second_ + other), ok_);
  EXPECT_THAT(AskAbout("Pay", "POST", "instance", first_ + other), ok_);
  EXPECT_THAT(AddressesOf("PAY", tenant), ElementsAre("10.0.0.1:80"));
  EXPECT_THAT(AddressesOf("pay", other), ElementsAre("10.0.0.2:80"));
  EXPECT_THAT(names_in(other), ElementsAre("Pay", "pay"));
}

TEST_F(LetterCaseTest, AnOperatorFallsBackExceptToCreateOrDelete) {
  const auto run = [&](const std::string& noun, const std::string& verb, const std::string& name,
                       Arguments rest) {
    rest.insert(rest.begin(), {noun, verb, name + "/dev"});
    const Outcome outcome = Serin(rest);
    return outcome.out + outcome.err;
  };
  EXPECT_THAT(run("instance", "add", lower(), {"db.local:5432"}), HasSubstr("Added"));

  EXPECT_THAT(run("instance", "update", upper(), {"db.local:5432", "--weight", "5"}),
              HasSubstr("Updated db.local:5432:DEFAULT of " + lower()));
  EXPECT_THAT(run("instance", "delete", upper(), {"db.local:5432", "--yes"}),
              HasSubstr("there is " + lower()));
  EXPECT_THAT(run("service", "delete", upper(), {"--yes"}), HasSubstr("there is " + lower()));
  EXPECT_THAT(run("service", "create", lower(), {}), HasSubstr("already exists"));

  EXPECT_THAT(run("instance", "add", upper(), {"db.local:5432"}), HasSubstr("Added"));
  EXPECT_THAT(Listed(About(lower())), Lists("db.local weight 5"));
  EXPECT_THAT(Listed(About(upper())), Lists("db.local"));
}

TEST_F(LetterCaseTest, ANewSpellingCannotTakeAnotherAppsLookUps) {
  const std::string secret = EnforceKey();
  const std::string as_owner = "&username=" + app() + "&password=" + secret;
  EXPECT_THAT(AskAbout(lower(), "POST", "instance", first_ + as_owner), ok_);

  EXPECT_THAT(AskAbout(upper(), "POST", "instance", second_), Answers(403, app()));
  EXPECT_THAT(AddressesOf(upper()), ElementsAre("10.0.0.1:80"));

  EXPECT_THAT(AskAbout(upper(), "POST", "instance", second_ + as_owner), ok_);
  EXPECT_THAT(AddressesOf(upper()), ElementsAre("10.0.0.2:80"));
}

}  // namespace
}  // namespace serin::test
