// The addresses and names that Nacos's clients register.

#include "absl/strings/str_replace.h"

#include "tests/e2e/registry/nacos_http_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class NacosAddressesTest : public WithNacosHttp<RegistryTest> {
 protected:
  static std::string FormFor(const std::string& ip, int port) {
    return absl::StrCat("ip=", absl::StrReplaceAll(ip, {{"%", "%25"}}), "&port=", port);
  }
};

TEST_F(NacosAddressesTest, EachIsListedAsItWasSentAndCanBeDrained) {
  struct Case {
    std::string ip;
    int port;
    // As an operator would type it.
    std::string typed;
  };
  const std::string longest = std::string(235, 'p') + ".svc.cluster.local";
  for (const auto& [ip, port, typed] :
       std::vector<Case>{{"10.0.0.1", 0, "10.0.0.1:0"},
                         {"Shop_Web_1", 80, "shop_web_1:80"},
                         {longest, 80, longest + ":80"},
                         {"[2001:db8:0:0:0:0:0:7]", 80, "[2001:db8::7]:80"},
                         {"fe80:0:0:0:0:0:0:7%eth0", 80, "[fe80::7%eth0]:80"}}) {
    SCOPED_TRACE(ip);
    const std::string form = FormFor(ip, port);
    EXPECT_THAT(Ask("POST", "instance", form), ok_);
    EXPECT_THAT(AddressesOf(app()), ElementsAre(absl::StrCat(ip, ":", port)));
    EXPECT_EQ(Ask("PUT", "instance/beat", form).json()["code"], 10200);
    EXPECT_THAT(AsOperator("PUT", "instance", form + "&weight=5"), ok_);
    EXPECT_EQ(Ask("GET", "instance", form).json()["weight"], 5);

    // The console edits an instance by the name that it is listed with.
    const auto listed = Must(Call<v1::ListInstancesResponse, v1::ListInstancesRequest>(
        "parent: '" + ServiceName() + "'"));
    EXPECT_EQ(listed.instances().at(0).ip(), ip);
    Must(Try<v1::UpdateInstanceRequest>("name: '" + listed.instances(0).name() +
                                        "' edit { set { weight: 6 } }"));
    EXPECT_EQ(Listed().instances().at(0).weight(), 6);

    EXPECT_THAT(Serin({"instance", "drain", app() + "/dev", typed}).out,
                HasSubstr("Drained " + ip));
    EXPECT_THAT(AddressesOf(app()), IsEmpty());
    EXPECT_THAT(Ask("DELETE", "instance", form), ok_);
    EXPECT_EQ(Ask("GET", "instance", form).status, 404);
  }
}

TEST_F(NacosAddressesTest, TwoSpellingsAreOneInstanceWithTheLatest) {
  EXPECT_THAT(Ask("POST", "instance", FormFor("FD00:0:0:0:0:0:0:7%2", 80)), ok_);
  EXPECT_THAT(AsOperator("PUT", "instance", FormFor("fd00::7", 80) + "&weight=5"), ok_);
  EXPECT_THAT(Ask("POST", "instance", FormFor("[fd00::7]", 80)), ok_);

  EXPECT_THAT(AddressesOf(app()), ElementsAre("[fd00::7]:80"));
  // Serin's own clients add the brackets.
  EXPECT_THAT(Listed(), Lists("fd00::7 weight 5"));
}

TEST_F(NacosAddressesTest, DubbosServiceNamesAreTakenAndAmbiguousOnesRefused) {
  const std::string tenant = "&namespaceId=" + app();
  const std::vector<std::string> names{"consumers:org.x.Demo:*:a,b", "job@eu#1",
                                       "providers:org.x.Demo$Inner::"};
  for (const std::string& name : names) {
    const std::string sent = absl::StrReplaceAll(name, {{"#", "%23"}});
    EXPECT_THAT(AskAbout(sent, "POST", "instance", FormFor("10.0.0.1", 0) + tenant), ok_);
    EXPECT_THAT(AddressesOf("DEFAULT_GROUP@@" + sent, tenant), ElementsAre("10.0.0.1:0"));
  }
  EXPECT_EQ(Ask("GET", "service/list", "pageNo=1&pageSize=9" + tenant).json()["doms"], names);

  for (const char* name : {"a/b", "a%20b", "a%25b", "@a", "g@@a@@b"}) {
    EXPECT_THAT(AskAbout(name, "POST", "instance", first_ + tenant),
                Answers(400, "not a valid service name"));
  }
}

TEST_F(NacosAddressesTest, AStarInAServicesNameIsNoWildcardToAnOperator) {
  const std::string name = "consumers:" + app() + ":*:";
  EXPECT_THAT(AskAbout(name, "POST", "instance", FormFor("10.0.0.1", 0)), ok_);

  const Outcome listed = Serin({"instance", "list", name + "/dev"});
  EXPECT_THAT(listed.out, HasSubstr("10.0.0.1:0:DEFAULT")) << listed;
}

}  // namespace
}  // namespace serin::test
