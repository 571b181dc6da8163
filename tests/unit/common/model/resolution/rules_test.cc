#include "common/model/resolution/rules.h"

#include "absl/strings/str_cat.h"

#include "common/base/crypto.h"
#include "serin/internal/v1/change_log.pb.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

absl::StatusOr<Rules> CompileRule(const std::string& rule,
                                  const std::string& salt = "0123456789abcdef") {
  return Rules::Compile(Proto<internal::v1::StoredRules>("rules { " + rule + " }").rules(), salt);
}

bool Picks(const std::string& rule, const ClientClaims& claims) {
  return Must(CompileRule(rule)).Pick(Must(Client::From(claims))).rank() > 0;
}

TEST(RulesTest, AnAddressMatchesInAnySpellingAndWithinItsRange) {
  EXPECT_TRUE(Picks("ips: '10.1.0.0/16'", {.ip = "10.1.255.3"}));
  EXPECT_FALSE(Picks("ips: '10.1.0.0/16'", {.ip = "10.2.0.0"}));
  EXPECT_TRUE(Picks("ips: '10.1.2.3/23'", {.ip = "::ffff:10.1.3.200"}));
  EXPECT_FALSE(Picks("ips: '10.1.2.3/23'", {.ip = "10.1.4.0"}));
  EXPECT_TRUE(Picks("ips: '2001:DB8::1'", {.ip = "2001:db8:0:0:0:0:0:1"}));
  EXPECT_FALSE(Picks("ips: '0.0.0.0/0'", {.ip = "2001:db8::1"}));
  EXPECT_FALSE(Picks("ips: '0.0.0.0/0'", {.id = "no-address"}));
}

TEST(RulesTest, IdsAndLabelsAreExactButAppsIgnoreCase) {
  EXPECT_TRUE(Picks("app: 'Shop' labels: 'canary'", {.app = "shop", .labels = {"x", "canary"}}));
  EXPECT_FALSE(Picks("app: 'shop' labels: 'canary'", {.app = "cart", .labels = {"canary"}}));
  EXPECT_FALSE(Picks("labels: 'canary'", {.labels = {"Canary"}}));
  EXPECT_FALSE(Picks("client_ids: 'web-1'", {.id = "web-10"}));
}

TEST(RulesTest, AClientWithNoNameIsOnlyInAllOfThem) {
  EXPECT_FALSE(Picks("percent: 99.99", {}));
  EXPECT_TRUE(Picks("percent: 100", {}));
  EXPECT_FALSE(Picks("app: 'shop'", {.app = "shop", .id = "web-1"}));
}

// The first test vector of the SipHash paper's reference code. If this changed, an upgrade would
// move clients on and off running branches.
TEST(RulesTest, ThePercentageHashIsFixed) {
  std::string key;
  for (char byte = 0; byte < 16; ++byte) key += byte;
  EXPECT_EQ(crypto::SaltedHash(key, ""), 0x726fdb47dd0e0e31U);

  const Client client = Must(Client::From({.id = "web-1"}));
  const auto place = static_cast<double>(crypto::SaltedHash(key, "web-1") % 10'000);
  EXPECT_EQ(Must(CompileRule(absl::StrCat("percent: ", place / 100), key)).Pick(client).rank(), 0);
  EXPECT_EQ(
      Must(CompileRule(absl::StrCat("percent: ", (place + 1) / 100), key)).Pick(client).rank(), 1);
}

TEST(RulesTest, EachBranchPicksADifferentShareOfAboutTheRightSize) {
  const Rules one = Must(CompileRule("percent: 10", "one"));
  const Rules other = Must(CompileRule("percent: 10", "other"));
  int in_one = 0;
  int in_both = 0;
  for (int i = 0; i < 10'000; ++i) {
    const Client client{.id = absl::StrCat("web-", i)};
    in_one += one.Pick(client).rank();
    in_both += one.Pick(client).rank() * other.Pick(client).rank();
  }
  EXPECT_NEAR(in_one, 1000, 100);
  EXPECT_NEAR(in_both, 100, 40);
}

TEST(RulesTest, RefusesRulesThatCannotMeanWhatWasIntended) {
  for (const char* rule :
       {"percent: -1", "percent: 100.01", "percent: 0.001", "percent: nan", "percent: inf",
        "labels: ''", "client_ids: ''", "ips: '10.0.0'", "ips: '10.0.0.0/33'", "ips: '10.0.0.0/'",
        "ips: '::/129'", "ips: 'web-1'"}) {
    EXPECT_THAT(CompileRule(rule), FailsWith(reasons::kInvalidField)) << rule;
  }
}

TEST(RulesTest, AnExceptionIsLeftOutOfThePercentageAlone) {
  const std::string rule = "percent: 100 except: ['web-1', '10.0.0.1'] labels: 'canary'";
  EXPECT_FALSE(Picks(rule, {.id = "web-1"}));
  EXPECT_FALSE(Picks(rule, {.ip = "10.0.0.1"}));
  EXPECT_TRUE(Picks(rule, {.id = "web-2", .ip = "10.0.0.1"}));
  EXPECT_TRUE(Picks(rule, {.id = "web-1", .labels = {"canary"}}));
}

}  // namespace
}  // namespace serin::test
