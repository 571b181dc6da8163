// Nacos users: how they are managed, and what the portal lets them do.

#include "tests/e2e/nacos/admin_test.h"

namespace serin::test {
namespace {

using NacosUsersTest = NacosAdminTest;

constexpr const char* kInOwnApp = "group: '$app' data_id: 'a'";
constexpr const char* kInNewGroup = "group: '$app-new' data_id: 'a'";

TEST_F(NacosUsersTest, TheCommandsManageThem) {
  EXPECT_THAT(Out("serin nacos user create shop ada --dry-run"), HasSubstr("Would create"));
  const std::string password =
      Out("serin nacos user create shop ada --read ':*:*' --write 'public:*:naming/*'");
  Out("serin nacos user create shop --anonymous --read 'eu:*:naming/*'");

  EXPECT_THAT(password, SizeIs(33));
  EXPECT_EQ(Out("serin nacos user list shop"),
            "USER  READ           WRITE\n"
            "*     eu:*:naming/*  -\n"
            "ada   public:*:*     public:*:naming/*\n");
  EXPECT_THAT(Out("serin audit list envs/shop --json"), Not(HasSubstr(password.substr(0, 32))));
  EXPECT_THAT(Refusal("serin nacos user create shop ada"), HasSubstr("already exists"));
  EXPECT_THAT(Refusal("serin nacos user create shop bob --read all"), HasSubstr("TENANT:GROUP"));
  EXPECT_THAT(Refusal("serin nacos user create shop"), HasSubstr("--anonymous"));
  EXPECT_THAT(Refusal("serin nacos user update shop ada"), HasSubstr("--no-permissions"));
  EXPECT_THAT(Refusal("serin nacos user delete shop Ada"), HasSubstr("no Nacos user"));
  EXPECT_THAT(Try<v1::DeleteNacosUserRequest>(kParent + std::string("user: 'ada\\000x'")),
              FailsWith(reasons::kInvalidName));

  Out("serin nacos user update shop ada --no-permissions; serin nacos user delete shop "
      "--anonymous");
  EXPECT_EQ(Json("serin nacos user list shop --json"),
            nlohmann::json::parse(R"([{"user": "ada", "permissions": []}])"));
}

TEST_F(NacosUsersTest, GivingPermissionsWaitsForApprovalAndDeletingDoesNot) {
  Out("serin env update shop --required-approvals 1");
  EXPECT_THAT(Refusal("serin nacos user create shop ada --read '*:*:*'"),
              HasSubstr("create the user with no permissions"));
  Out("serin nacos user create shop ada");

  const Outcome asked =
      Attempt("serin nacos user update shop ada --read '*:*:*' --reason new --json");

  ASSERT_EQ(asked.exit_code, 3) << asked.err;
  v1::ChangeRequest request;
  request.set_name(ForThisApp(nlohmann::json::parse(asked.out).at("name")));
  EXPECT_THAT(Reread(request).effects(0).detail(), HasSubstr("read *:*:*"));
  EXPECT_THAT(ActOn<v1::ApproveChangeRequestRequest>(request, User(v1::ROLE_RELEASER)),
              FailsWith(reasons::kPermissionDenied));
  Must(
      ActOn<v1::ApproveChangeRequestRequest>(request, User(v1::ROLE_RELEASER, "apps/*/envs/$app")));
  EXPECT_THAT(Out("serin nacos user list shop"), HasSubstr("*:*:*"));
  Out("serin nacos user delete shop ada");
  EXPECT_THAT(Json("serin nacos user list shop --json"), IsEmpty());
}

TEST_F(NacosUsersTest, OneCanOnlyPublishAndRemoveInTheirEnvironmentWhileTheyExist) {
  const Operator ada = NacosUser("ada", "--write '*:shop:*'");
  Must(PublishAs(ada, kInOwnApp, "text"));
  for (const rpc::Method* method : rpc::MethodsIn(rpc::kManagementPackage)) {
    if (method->name() == "PublishNacosConfig" || method->name() == "RemoveNacosConfig") continue;
    EXPECT_THAT(ada.Try(*rpc::NewMessage(*method->input_type())),
                FailsWith(reasons::kPermissionDenied, "may only publish"))
        << method->name();
  }
  EXPECT_THAT(ada.Try<v1::RemoveNacosConfigRequest>(
                  "parent: 'envs/dev' config { group: '$app' data_id: 'a' }"),
              FailsWith(reasons::kPermissionDenied, "not of dev"));
  EXPECT_THAT(PublishAs(ada, kInNewGroup, "text"), FailsWith(reasons::kPermissionDenied));

  for (const std::string& token :
       {SealedLogin(stack(), app(), "ada", "guess"), SealedLogin(stack(), app(), "ada", ""),
        SealedLogin(stack(), "gone", "ada", ""), std::string("nacos.a.b")}) {
    EXPECT_THAT(RemoveAs(As(token), kInOwnApp), FailsWith(reasons::kUnauthenticated));
  }
  Out("serin nacos user delete shop ada");
  NacosUser("ada", "--write '*:shop:*'");
  EXPECT_THAT(RemoveAs(ada, kInOwnApp), FailsWith(reasons::kUnauthenticated));
}

TEST_F(NacosUsersTest, AWildcardGroupReachesOnlyWhatCameFromNacos) {
  const Operator ada = NacosUser("ada", "--write 'public:*:*'");
  EXPECT_THAT(PublishAs(ada, kInOwnApp, "text"),
              FailsWith(reasons::kPermissionDenied, "did not come from Nacos"));
  EXPECT_THAT(RemoveAs(ada, kInOwnApp), FailsWith(reasons::kPermissionDenied));
  Must(PublishAs(ada, kInNewGroup, "text"));
  Must(PublishAs(ada, kInNewGroup, "more"));
  EXPECT_THAT(BindingsSeenBy(*this), Contains("|shop-new|>shop-new//"));

  // The app that a client made in one environment is no obstacle in the next.
  std::string password = Out("serin nacos user create prod shop --write 'public:*:*'");
  password.pop_back();
  EXPECT_THAT(As(SealedLogin(stack(), "prod", app(), password))
                  .Try<v1::PublishNacosConfigRequest>(
                      absl::StrCat("parent: 'envs/prod' content: 'x' config { ", kInNewGroup, "}")),
              IsOk());
  Out("serin nacos user delete prod shop");

  Must(Bind("source { group: '$app' } app: '$app'"));
  EXPECT_THAT(PublishAs(ada, kInOwnApp, "text"), IsOk());
}

TEST_F(NacosUsersTest, WhatAnyoneMayWriteStopsAtAGuardedApp) {
  EXPECT_THAT(PublishAs(Anonymous(), kInOwnApp, "text"),
              FailsWith(reasons::kUnauthenticated, "use a Serin token as the password"));
  Out("serin nacos user create shop --anonymous --write 'public:shop:*'");
  const Operator ada = NacosUser("ada", "");
  EXPECT_THAT(PublishAs(Anonymous(), kInNewGroup, "text"),
              FailsWith(reasons::kPermissionDenied, "has not signed in"));
  Must(PublishAs(Anonymous(), kInOwnApp, "one"));
  Must(PublishAs(ada, kInOwnApp, "two"));

  for (const char* guard :
       {"serin app close shop/shop", "serin app open shop/shop; serin key create shop/shop"}) {
    Out(guard);
    for (const Operator& caller : {Anonymous(), ada}) {
      EXPECT_THAT(PublishAs(caller, kInOwnApp, "three"),
                  FailsWith(reasons::kPermissionDenied, "enforced access key or has been closed"));
      EXPECT_THAT(RemoveAs(caller, kInOwnApp), FailsWith(reasons::kPermissionDenied));
    }
  }
}

TEST_F(NacosUsersTest, ASerinTokenTakesTheRolesThatEachStepWould) {
  const Operator owner = User(v1::ROLE_OWNER);
  const Operator editor = User(v1::ROLE_EDITOR);
  EXPECT_THAT(PublishAs(owner, kInNewGroup, "text"), FailsWith(reasons::kPermissionDenied));
  Must(PublishAs(owner, kInOwnApp, "text"));
  EXPECT_THAT(PublishAs(editor, kInOwnApp, "more"),
              FailsWith(reasons::kPermissionDenied, "releaser"));
  EXPECT_THAT(RemoveAs(User(v1::ROLE_RELEASER), kInOwnApp),
              FailsWith(reasons::kPermissionDenied, "editor"));

  Out("serin grant add " + AsShop(NameOf(editor).substr(6)) + " --role releaser --on shop");
  Must(PublishAs(editor, kInOwnApp, "more"));
  EXPECT_THAT(PublishAs(editor, "group: '$app' data_id: 'b'", "text"),
              FailsWith(reasons::kPermissionDenied, "owner"));
}

}  // namespace
}  // namespace serin::test
