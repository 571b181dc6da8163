#include "common/model/nacos/users.h"

#include <gmock/gmock.h>

#include "common/model/nacos/wildcard.h"
#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

using nacos::Action;

v1::NacosUser ReaderOf(const std::string& resource) {
  return Must(nacos::CheckedUser(
      Proto<v1::NacosUser>("user: 'ada' permissions { read: true resource: '" + resource + "' }")));
}

TEST(NacosPermissionsTest, AStarStandsForAnyTextAndNothingElseIsSpecial) {
  EXPECT_TRUE(nacos::MatchesWildcard("a*c*e", "abcde"));
  EXPECT_TRUE(nacos::MatchesWildcard("*", ""));
  EXPECT_FALSE(nacos::MatchesWildcard("ab*ba", "aba"));
  EXPECT_FALSE(nacos::MatchesWildcard("*b*a*", "ab"));
  EXPECT_FALSE(nacos::MatchesWildcard("a.c", "abc"));
}

TEST(NacosPermissionsTest, APermissionCoversItsTenantGroupKindAndAction) {
  const nacos::ConfigName name{"public", "a:b", "db.yaml"};
  for (const char* resource : {":a:b:*", "*:a:b:config/*.yaml", "public:a:b:*/db.yaml"})
    EXPECT_TRUE(nacos::MayUseConfig(ReaderOf(resource), Action::kRead, name, false)) << resource;
  for (const char* resource : {"eu:a:b:*", "public:A:b:*", "public:*:naming/*", "*:*:config/db"})
    EXPECT_FALSE(nacos::MayUseConfig(ReaderOf(resource), Action::kRead, name, true)) << resource;
  EXPECT_FALSE(nacos::MayUseConfig(ReaderOf("*:*:*"), Action::kWrite, name, true));
}

TEST(NacosPermissionsTest, AWildcardGroupCoversEveryServiceButOnlyConfigsFromNacos) {
  const v1::NacosUser user = ReaderOf("public:*:*");
  EXPECT_TRUE(nacos::MayUseConfig(user, Action::kRead, {"public", "shop", "a"}, true));
  EXPECT_FALSE(nacos::MayUseConfig(user, Action::kRead, {"public", "shop", "a"}, false));
  EXPECT_TRUE(nacos::MayUseService(
      user, Action::kRead, {.tenant = Id("public"), .group = Id("g"), .service = Id("orders")}));
}

TEST(NacosPermissionsTest, APermissionMustSayWhatItAllows) {
  for (const char* permission : {"resource: 'public:*' read: true", "resource: 'public:*:*'",
                                 "resource: 'public::*' read: true"}) {
    EXPECT_THAT(nacos::CheckedUser(Proto<v1::NacosUser>(
                    absl::StrCat("user: 'ada' permissions { ", permission, " }"))),
                FailsWith(reasons::kInvalidField))
        << permission;
  }
}

TEST(NacosPermissionsTest, ABcryptHashChecksThePasswordAndIsNotStored) {
  const std::string hash = "$2a$04$abcdefghijklmnopqrstuujydOTSfIH/d5oUHpsygqV5X9xJLQc6e";
  nacos::StoredUser user;
  Must(nacos::SetBcryptHash(user, hash));

  EXPECT_TRUE(nacos::IsRightProof(user, nacos::ProofOf(user, "correct horse")));
  for (const std::string& wrong :
       {std::string("Correct horse"), std::string(), hash, std::string("correct horse\0x", 15)}) {
    EXPECT_FALSE(nacos::IsRightProof(user, nacos::ProofOf(user, wrong)));
  }
  EXPECT_THAT(user.SerializeAsString(), ::testing::Not(::testing::HasSubstr(hash.substr(29))));
  for (const std::string& bad : {"$2a$31" + hash.substr(6), "$2x" + hash.substr(3), hash + "a"})
    EXPECT_THAT(nacos::SetBcryptHash(user, bad), FailsWith(reasons::kInvalidField));
}

TEST(NacosPermissionsTest, AUserWithoutAPasswordHasNoRightProof) {
  nacos::StoredUser user;
  EXPECT_FALSE(nacos::IsRightProof(user, ""));
  nacos::SetRandomPassword(user, "1f0c");
  EXPECT_TRUE(nacos::IsRightProof(user, nacos::ProofOf(user, "1f0c")));
  EXPECT_FALSE(nacos::IsRightProof(user, user.proof_sha256()));
}

}  // namespace
}  // namespace serin::test
