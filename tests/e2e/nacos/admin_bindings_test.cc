// How operators manage bindings, and what protects the clients that depend on them.

#include "common/net/rpc/internal_headers.h"
#include "serin/internal/v1/config.pb.h"
#include "tests/e2e/nacos/admin_test.h"

namespace serin::test {
namespace {

class NacosBindingsTest : public NacosAdminTest {
 protected:
  // Reports, as a config replica does, that a client has release 1 of the namespace `db`.
  void ReportReader(const std::string& client) {
    const rpc::Channel channel(admin().address(),
                               {{rpc::kServiceCredentialHeader, stack().config_credential()}});
    Must(channel.Call<internal::v1::ReportClientsResponse>(
        Request<internal::v1::ReportClientsRequest>(
            absl::StrCat("environment: '$app' replica { id: '$app' } sequence: ", ++reports_,
                         " sessions { id: '$app-1' presence: PRESENCE_FETCHED",
                         " client { app: '$app' cluster: 'default' ip: '10.0.0.7' ", client, " }",
                         " namespaces { key: 'db' view_id: 'v' state: STATE_DELIVERED releases: '",
                         Name(Place("default/db")), "/releases/1' } }"))));
  }

 private:
  int reports_ = 0;
};

TEST_F(NacosBindingsTest, TheCommandsManageThem) {
  EXPECT_EQ(Out("serin nacos binding set shop --tenant 7c1f --cluster us --dry-run"),
            "Would bind tenant \"7c1f\" to cluster us.\n");
  EXPECT_THAT(BindingsSeenBy(*this), IsEmpty());
  Out("serin nacos binding set shop --tenant 7c1f --cluster us\n"
      "serin nacos binding set shop --tenant 7c1f --cluster eu\n"
      "serin nacos binding set shop --group G:1 --app other\n"
      "serin nacos binding set shop --data-id a --app shop --cluster default --namespace a.yaml");

  EXPECT_THAT(BindingsSeenBy(*this), ElementsAre("public|DEFAULT_GROUP|a>shop/default/a.yaml",
                                                 "|G:1|>other//", "7c1f||>/eu/"));
  EXPECT_THAT(BindingsSeenBy(User(v1::ROLE_VIEWER)), Not(Contains("|G:1|>other//")));
  EXPECT_THAT(Out("serin nacos binding list shop"), HasSubstr("7c1f    -"));
  EXPECT_THAT(Refusal("serin nacos binding set shop --group G --cluster eu"),
              HasSubstr("a group to an app"));

  auto list = Request<v1::ListNacosBindingsRequest>(kParent + std::string("page_size: 2"));
  list.set_page_token(Must(Call<v1::ListNacosBindingsResponse>(list)).next_page_token());
  EXPECT_THAT(Must(Call<v1::ListNacosBindingsResponse>(list)).bindings(), SizeIs(1));

  Out("serin nacos binding delete shop --data-id a");
  EXPECT_THAT(Refusal("serin nacos binding delete shop --data-id a"), HasSubstr("is not bound"));
  EXPECT_THAT(BindingsSeenBy(*this), SizeIs(2));
}

TEST_F(NacosBindingsTest, AChangeWaitsForApproval) {
  Out("serin env update shop --required-approvals 1");
  EXPECT_EQ(Attempt("serin nacos binding set shop --group G --app shop --reason why").exit_code, 3);
  EXPECT_THAT(BindingsSeenBy(*this), IsEmpty());

  const auto open = Must(
      Call<v1::ListChangeRequestsResponse, v1::ListChangeRequestsRequest>("scope: 'apps/$app'"));
  Must(ActOn<v1::ApproveChangeRequestRequest>(open.change_requests().at(0),
                                              User(v1::ROLE_RELEASER, "apps/*/envs/$app")));

  EXPECT_THAT(BindingsSeenBy(*this), ElementsAre("|G|>shop//"));
}

TEST_F(NacosBindingsTest, AChangeThatTakesAConfigFromLiveClientsNeedsForce) {
  CreateNamespace("db");
  Release({{"pool", "8"}}, Place("default/db"));
  const std::string to_db = " app: '$app' cluster: 'default' namespace: 'db'";
  const auto in_use = FailsWith(reasons::kInUse, "10.0.0.7");
  ReportReader("protocol: PROTOCOL_APOLLO");
  EXPECT_THAT(Bind("source { data_id: 'x' }" + to_db, "validate_only: true"), IsOk());
  ReportReader("protocol: PROTOCOL_NACOS access_key: 'nacos:ada'");
  EXPECT_THAT(Out("serin clients shop/shop/default/db"), HasSubstr("nacos"));

  // The client reads by the rule, which each of these would end.
  EXPECT_THAT(Bind("source { data_id: 'x' }" + to_db), in_use);
  EXPECT_THAT(Bind("source { group: 'G' } app: '$app'"), in_use);
  EXPECT_THAT(Bind("source { group: '$app' } app: 'other'"), in_use);
  EXPECT_THAT(Bind("source { tenant: 'public' } cluster: 'eu'"), in_use);
  EXPECT_THAT(Bind("source { tenant: '7c1f' } cluster: 'eu'"), IsOk());

  Must(Bind("source { group: '$app' data_id: 'db.properties' }" + to_db));
  Must(Bind("source { data_id: 'x' }" + to_db));
  EXPECT_THAT(Refusal("serin nacos binding delete shop --data-id x"), HasSubstr("--force"));
  Out("serin nacos binding delete shop --data-id x --force");

  // The name still leads there, but the user's * would no longer cover it.
  Must(Bind("source { group: '$app' } app: '$app'"));
  NacosUser("ada", "--read 'public:*:*'");
  EXPECT_THAT(Refusal("serin nacos binding delete shop --group shop"), HasSubstr("10.0.0.7"));
}

TEST_F(NacosBindingsTest, ALaterAppOfADeletedOnesNameIsNotNacoss) {
  const Operator ada = NacosUser("ada", "--write 'public:*:*'");
  const std::string config = "group: '$app-new' data_id: 'a'";
  Must(PublishAs(ada, config, "text"));
  Must(Bind("source { group: 'SPLIT' } app: '$app-new'"));
  Must(
      Bind("source { group: 'SPLIT' data_id: 'b' } app: '$app' cluster: 'default' namespace: 'b'"));

  Out("serin app delete shop-new --force --yes; serin app create shop-new");

  EXPECT_THAT(PublishAs(ada, config, "text"), FailsWith(reasons::kPermissionDenied));
  EXPECT_THAT(BindingsSeenBy(*this), Not(Contains(HasSubstr("shop-new"))));
  EXPECT_THAT(PublishAs(ada, "group: 'SPLIT' data_id: 'b'", "a=1"), IsOk());
}

}  // namespace
}  // namespace serin::test
