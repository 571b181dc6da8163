#include "common/model/access/policy.h"

#include "google/protobuf/descriptor.pb.h"

#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

// Why the portal would not start with a method declared like this.
std::string ObjectionTo(const std::string& declaration) {
  google::protobuf::DescriptorPool pool(google::protobuf::DescriptorPool::generated_pool());
  const auto* file = pool.BuildFile(Proto<google::protobuf::FileDescriptorProto>(
      "name: 'new.proto' package: 'serin.v1' syntax: 'proto3' dependency: 'serin/v1/access.proto'"
      "service { name: 'NewService' method { name: 'Peek' input_type: 'GrantRoleRequest'"
      "output_type: 'Grant' " +
      declaration + " } }"));
  return std::string(Policy::Of(*file->service(0)->method(0)).status().message());
}

std::string Needs(const std::string& requirement) {
  return "options { [serin.v1.needs] { " + requirement + " } }";
}

TEST(PolicyTest, AMethodThatDoesNotSayWhatItNeedsStopsStartUp) {
  EXPECT_EQ(ObjectionTo(Needs("permission: PERMISSION_VIEW resource: 'grant.scope'")), "");
  EXPECT_THAT(ObjectionTo(""), HasSubstr("serin.v1.NewService.Peek declares no permission"));
  EXPECT_THAT(ObjectionTo(Needs("resource: 'grant.scope'")), HasSubstr("no permission"));
  EXPECT_THAT(
      ObjectionTo(Needs("permission: PERMISSION_VIEW resource: 'grant.scope' if_set: true")),
      HasSubstr("always applies"));
  EXPECT_THAT(ObjectionTo(Needs("permission: PERMISSION_VIEW resource: 'grant.role'")),
              HasSubstr("no string field grant.role"));
  EXPECT_THAT(ObjectionTo("server_streaming: true " + Needs("permission: PERMISSION_VIEW")),
              HasSubstr("streams"));
}

TEST(RightsTest, ATokenMayDoOnlyWhatBothItsLimitsAndItsUsersRolesAllow) {
  const Rights rights(Proto<v1::Caller>(R"(
    user: 'users/ada'
    roles { role: ROLE_EDITOR scope: 'apps/shop' }
    token { limited: true limits { role: ROLE_OWNER scope: 'apps/*/envs/dev' } })"));
  const Scope shop_dev = Must(Scope::Parse("apps/shop/envs/dev"));
  EXPECT_TRUE(rights.Allows(v1::PERMISSION_EDIT, shop_dev));
  EXPECT_FALSE(rights.Allows(v1::PERMISSION_RELEASE, shop_dev));
  EXPECT_FALSE(rights.Allows(v1::PERMISSION_VIEW, Must(Scope::Parse("apps/shop/envs/prod"))));
  EXPECT_FALSE(rights.Allows(v1::PERMISSION_VIEW, Must(Scope::Parse("apps/cart/envs/dev"))));
  EXPECT_TRUE(rights.Allows(v1::PERMISSION_BROWSE, Must(Scope::Parse("apps/shop"))));
  EXPECT_FALSE(rights.Allows(v1::PERMISSION_ACCOUNT, {}, Id("ada")));
}

TEST(RightsTest, ATokenWhoseLimitsHaveGoneMayDoNothing) {
  const Rights rights(
      Proto<v1::Caller>("user: 'users/admin' roles { role: ROLE_ADMINISTRATOR scope: 'apps/*' } "
                        "token { limited: true }"));
  EXPECT_FALSE(rights.Allows(v1::PERMISSION_BROWSE, {}));
}

}  // namespace
}  // namespace serin::test
