// Instances that a Nacos user's permission admits, in place of an access key.

#include "serin/v1/nacos.pb.h"
#include "tests/e2e/registry/nacos_http_test.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class QuickSweepTest : public PrivateRegistryTest {
 protected:
  QuickSweepTest() : PrivateRegistryTest(1, 1, {"--overlay_retention=1s"}) {}
};

class NacosRegistrantsTest : public WithNacosHttp<QuickSweepTest> {
 protected:
  void AwaitConfiguration() const {
    WaitUntil("the replica has caught up",
              [&] { return StatusOfReplica(replica()).revision >= LatestRevision(); });
  }

  // Returns its password.
  std::string AddUser(const std::string& user, const std::string& resource) const {
    const auto created = Must(Call<v1::CreateNacosUserResponse, v1::CreateNacosUserRequest>(
        absl::StrCat("parent: 'envs/dev' user { user: '", user, "' permissions { resource: '",
                     resource, "' read: true write: true } }")));
    AwaitConfiguration();
    return created.password();
  }
  // Returns the part of a form that shows the new user's token.
  std::string SignInAsNewUser(const std::string& user, const std::string& resource) const {
    const CurlAnswer login = AskWithCurl(
        replica(), {.path = "/nacos/v1/auth/login",
                    .body = absl::StrCat("username=", user, "&password=", AddUser(user, resource)),
                    .content_type = "application/x-www-form-urlencoded"});
    return "&accessToken=" + login.At("/accessToken");
  }

  void MakeAppComeFromNacos() const {
    Must(Try<v1::SetNacosBindingRequest>(
        "parent: 'envs/dev' binding { source { group: 'SHOP' } app: '$app' }"));
    AwaitConfiguration();
  }
  // Returns the warnings.
  std::vector<std::string> CloseEnvironment() const {
    const auto closed = Must(Call<v1::Environment, v1::UpdateEnvironmentRequest>(
        "environment { name: 'envs/dev' require_access_key: true }"));
    AwaitConfiguration();
    return {closed.warnings().begin(), closed.warnings().end()};
  }
};

TEST_F(NacosRegistrantsTest, AUserRegistersInServicesOfNoAppAndOfAppsFromNacos) {
  CloseEnvironment();
  const std::string as_ada = SignInAsNewUser("ada", "public:*:*");

  EXPECT_EQ(AskAbout("pay", "POST", "instance", first_).status, 403);
  EXPECT_THAT(AskAbout("pay", "POST", "instance", first_ + as_ada), ok_);
  // An app that comes later does not take the service over.
  In("pay").CreateApp();
  Must(Try<v1::CreateAccessKeyRequest>("parent: 'apps/pay/envs/dev'"));
  AwaitConfiguration();
  EXPECT_THAT(AskAbout("pay", "POST", "instance", second_ + as_ada), ok_);
  EXPECT_THAT(AskAbout("pay", "PUT", "instance", second_ + "&enabled=false" + as_ada), ok_);
  EXPECT_THAT(AddressesOf("pay", as_ada), ElementsAre("10.0.0.1:80"));
  EXPECT_EQ(Database().Value("SELECT string_agg(DISTINCT registrant, ',') FROM instances"),
            "127.0.0.1");
  for (const std::string& form : {first_, second_}) {
    EXPECT_THAT(AskAbout("pay", "DELETE", "instance", form + as_ada), ok_);
  }

  EXPECT_THAT(Ask("POST", "instance", first_ + as_ada), Answers(403, "belongs to app"));
  MakeAppComeFromNacos();
  EXPECT_THAT(Ask("POST", "instance", first_ + "&ephemeral=false" + as_ada), ok_);
  EXPECT_EQ(Must(GetService()).app(), app());

  WaitUntil("the empty service is swept",
            [&] { return AskAbout("pay", "GET", "service", as_ada).status == 400; });
}

TEST_F(NacosRegistrantsTest, NoWidePermissionReachesWhatOperatorsKeepInSerin) {
  const std::string db = "envs/dev/tenants/public/groups/DEFAULT_GROUP/services/db";
  Must(Try<v1::CreateInstanceRequest>("name: '" + db + "/instances/10.0.0.1:80:DEFAULT'"));
  EXPECT_THAT(AskAbout("db", "PUT", "instance", first_ + "&enabled=false"),
              Answers(403, "operator"));
  EXPECT_THAT(AskAbout("pay", "POST", "instance", first_), ok_);
  EXPECT_THAT(AskAbout("pay", "PUT", "instance", first_ + "&enabled=false&accessToken=nacos.a.b"),
              Answers(403, "token is not valid"));

  CloseEnvironment();
  const std::string as_ada = SignInAsNewUser("ada", "*:*:*");
  EXPECT_THAT(AskAbout("db", "DELETE", "instance", first_ + "&ephemeral=false" + as_ada),
              Answers(403, "an operator created the service"));
  for (const char* spelling : {"db", "DB"})
    EXPECT_EQ(AskAbout(spelling, "POST", "instance", second_ + as_ada).status, 403) << spelling;
  Must(Try<v1::PublishNacosConfigRequest>(
      "parent: 'envs/dev' config { group: '$app' data_id: 'b' } content: 'b'"));
  EXPECT_THAT(AskAbout("made", "POST", "service", "accessToken=" + stack().token()), ok_);
  EXPECT_THAT(AskAbout("made", "POST", "instance", first_ + as_ada), ok_);

  for (const char* binding :
       {"source { group: 'G' } app: 'other'", "source { group: '$app' } app: 'apart'",
        "source { group: 'G' data_id: 'a' } app: '$app' cluster: 'default' namespace: 'a.txt'"}) {
    Must(Try<v1::SetNacosBindingRequest>(
        absl::StrCat("parent: 'envs/dev' binding { ", binding, " }")));
  }
  AwaitConfiguration();
  EXPECT_THAT(Ask("POST", "instance", first_ + as_ada), Answers(403, "a group is bound"));
}

TEST_F(NacosRegistrantsTest, APermissionCoversOnlyItsOwnSpelling) {
  CloseEnvironment();
  const std::string as_lower = SignInAsNewUser("lower", "public:*:naming/pay");
  const std::string as_upper = SignInAsNewUser("upper", "public:*:naming/PAY");
  EXPECT_THAT(AskAbout("pay", "POST", "instance", first_ + as_lower), ok_);

  EXPECT_THAT(AddressesOf("PAY", as_lower), ElementsAre("10.0.0.1:80"));
  EXPECT_THAT(AddressesOf("PAY", as_upper), IsEmpty());
  EXPECT_EQ(AskAbout("pay", "GET", "instance/list", as_upper).status, 403);
  EXPECT_EQ(AskAbout("PAY", "POST", "instance", second_ + as_lower).status, 403);
  EXPECT_THAT(AskAbout("PAY", "POST", "instance", second_ + as_upper), ok_);
  EXPECT_EQ(AskAbout("PAY", "GET", "instance/list", as_lower).status, 403);
}

TEST_F(NacosRegistrantsTest, ClosingNamesOnlyThoseThatItCouldTurnAway) {
  MakeAppComeFromNacos();
  const std::string as_ada = SignInAsNewUser("ada", "public:*:*");
  AddUser("*", "guests:*:*");
  EXPECT_THAT(Ask("POST", "instance", first_ + as_ada), ok_);
  EXPECT_THAT(AskAbout("signed-in", "POST", "instance", first_ + as_ada), ok_);
  EXPECT_THAT(AskAbout("guest", "POST", "instance", first_ + "&namespaceId=guests"), ok_);
  EXPECT_THAT(AskAbout("stray", "POST", "instance", first_), ok_);

  EXPECT_THAT(CloseEnvironment(),
              ElementsAre(AllOf(HasSubstr("service stray"), Not(HasSubstr("signed-in")),
                                Not(HasSubstr("guest")), Not(HasSubstr(app())))));

  Must(Try<v1::SetAppAccessRequest>("name: 'apps/$app/envs/dev' open: true"));
  const std::string close_app = "name: 'apps/$app/envs/dev' open: false validate_only: true";
  EXPECT_THAT(Try<v1::SetAppAccessRequest>(close_app), IsOk());
  EXPECT_THAT(Ask("POST", "instance", first_ + "&namespaceId=guests"), ok_);
  EXPECT_THAT(Try<v1::SetAppAccessRequest>(close_app),
              FailsWith(reasons::kInUse, "instances of " + app()));
}

}  // namespace
}  // namespace serin::test
