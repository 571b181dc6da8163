// Nacos's v1 naming API, as scripts call it. tests/compat has its real client.

#include "tests/e2e/registry/nacos_http_test.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"

#include "common/base/crypto.h"

namespace serin::test {
namespace {

class NacosHttpTest : public WithNacosHttp<RegistryTest> {};

TEST_F(NacosHttpTest, RegistersListsAndDeregisters) {
  EXPECT_THAT(Ask("POST", "instance", first_ + R"(&weight=2&metadata={"zone":"a+b%2B"})"), ok_);

  const nlohmann::json list = Ask("GET", "instance/list").json();
  const std::string name = "DEFAULT_GROUP@@" + app();
  EXPECT_EQ(list["name"], name);
  EXPECT_EQ(list["hosts"], nlohmann::json::array({{{"instanceId", "10.0.0.1#80#DEFAULT#" + name},
                                                   {"ip", "10.0.0.1"},
                                                   {"port", 80},
                                                   {"weight", 2},
                                                   {"healthy", true},
                                                   {"valid", true},
                                                   {"enabled", true},
                                                   {"ephemeral", true},
                                                   {"clusterName", "DEFAULT"},
                                                   {"serviceName", name},
                                                   {"metadata", {{"zone", "a b+"}}}}}));
  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 2"));
  EXPECT_EQ(Ask("GET", "instance", first_).json()["weight"], 2);

  EXPECT_THAT(Ask("DELETE", "instance", first_), ok_);
  EXPECT_EQ(Hosts(), nlohmann::json::array());
  EXPECT_EQ(Ask("GET", "instance", first_).status, 404);
}

TEST_F(NacosHttpTest, ADeregistrationLeavesAnotherKindOrIdentityAlone) {
  const std::string second = "ip=10.0.0.2&port=80&metadata=serin.identity=";
  EXPECT_THAT(Ask("POST", "instance", first_ + "&ephemeral=false"), ok_);
  EXPECT_THAT(Ask("POST", "instance", second + "new"), ok_);

  for (const std::string& form : {first_, second + "old", second + "new&ephemeral=false"}) {
    EXPECT_THAT(Ask("DELETE", "instance", form), ok_);
  }
  EXPECT_THAT(Listed(), Lists("10.0.0.1", "10.0.0.2"));

  EXPECT_THAT(Ask("DELETE", "instance", first_ + "&ephemeral=false"), ok_);
  EXPECT_THAT(Ask("DELETE", "instance", second + "new"), ok_);
  EXPECT_THAT(Listed(), Lists());
}

TEST_F(NacosHttpTest, ALightBeatAsksAnUnknownInstanceToRegisterAndAFullOneRegistersIt) {
  EXPECT_EQ(Ask("PUT", "instance/beat", first_).json()["code"], 20404);

  const std::string beat = R"(beat={"ip":"10.0.0.1","port":80,"weight":3,"metadata":)"
                           R"({"preserved.heart.beat.interval":"2000"}})";
  EXPECT_EQ(Ask("PUT", "instance/beat", beat).json()["code"], 10200);

  EXPECT_THAT(Listed(), Lists("10.0.0.1 weight 3"));
  EXPECT_EQ(Ask("PUT", "instance/beat", first_).json()["clientBeatInterval"], 2000);
}

TEST_F(NacosHttpTest, EveryOperatorsWriteNeedsATokenThatThePortalAllows) {
  EXPECT_THAT(Ask("POST", "instance", first_ + "&ephemeral=false"), ok_);
  // Or anybody could update the instance as its own client.
  EnforceKey();
  const std::string before = Must(GetService()).DebugString() + Must(GetInstance(1)).DebugString();
  const std::string form = first_ + "&weight=9&healthy=false&protectThreshold=1&metadata=k=v";
  const std::string viewer = NewUser(v1::ROLE_VIEWER);

  for (const auto& [method, path] :
       std::vector<std::pair<std::string, std::string>>{{"PUT", "instance"},
                                                        {"PATCH", "instance"},
                                                        {"PUT", "instance/metadata/batch"},
                                                        {"DELETE", "instance/metadata/batch"},
                                                        {"PUT", "health/instance"},
                                                        {"POST", "service"},
                                                        {"PUT", "service"},
                                                        {"DELETE", "service"}}) {
    for (const std::string& token : std::vector<std::string>{"", "wrong", "a%0D%0Ab%00", viewer}) {
      EXPECT_EQ(Ask(method, path, absl::StrCat(form, "&accessToken=", token)).status, 403)
          << method << " " << path << " " << token;
    }
  }
  EXPECT_EQ(Must(GetService()).DebugString() + Must(GetInstance(1)).DebugString(), before);
}

TEST_F(NacosHttpTest, AnInstanceUpdateIsAnAuditedOverlay) {
  EXPECT_THAT(Ask("POST", "instance", first_ + "&ephemeral=false&metadata=zone=a"), ok_);

  EXPECT_THAT(AsOperator("PUT", "instance", first_ + "&weight=5"), ok_);
  EXPECT_EQ(Hosts().at(0)["weight"], 5);
  EXPECT_EQ(AsOperator("PUT", "instance/metadata/batch", "metadata=a=1,b=2").json()["updated"],
            nlohmann::json::array({"10.0.0.1:80:unknown:DEFAULT:persist"}));
  EXPECT_EQ(AsOperator("DELETE", "instance/metadata/batch", "metadata=a=").status, 200);
  EXPECT_THAT(AsOperator("PATCH", "instance", first_ + "&weight=6"), ok_);
  EXPECT_THAT(AsOperator("PUT", "health/instance", first_ + "&healthy=false"), ok_);

  const v1::Instance instance = Must(GetInstance(1));
  EXPECT_EQ(instance.overlay().ShortDebugString(), R"(weight: 6 metadata { key: "b" value: "2" })");
  EXPECT_EQ(instance.metadata().at("zone"), "a");
  EXPECT_FALSE(instance.healthy());
  EXPECT_EQ(Database().Value("SELECT count(*) FROM audit_events WHERE actor = 'admin' AND "
                             "resource LIKE '%/services/" +
                             app() + "%'"),
            "5");
}

TEST_F(NacosHttpTest, KeepsAService) {
  const std::string tenant = "namespaceId=" + app();
  const std::string selector =
      R"({"type":"label","expression":"CONSUMER.label.z=PROVIDER.label.z"})";
  EXPECT_THAT(AsOperator("PUT", "service", tenant + "&protectThreshold=0.5"),
              Answers(400, "service not found: " + app() + " in tenant " + app()));

  EXPECT_THAT(AsOperator("POST", "service", tenant), ok_);
  EXPECT_THAT(AsOperator("PUT", "service",
                         tenant + "&protectThreshold=0.5&metadata=k=v&selector=" + selector),
              ok_);

  const nlohmann::json service = Ask("GET", "service", tenant).json();
  EXPECT_EQ(service["protectThreshold"], 0.5);
  EXPECT_EQ(service["metadata"]["k"], "v");
  EXPECT_EQ(service["selector"], nlohmann::json::parse(selector));
  EXPECT_EQ(Ask("GET", "service/list", tenant + "&pageNo=1&pageSize=10").json(),
            (nlohmann::json{{"count", 1}, {"doms", {app()}}}));
  EXPECT_THAT(AsOperator("DELETE", "service", tenant), ok_);
  EXPECT_THAT(Ask("GET", "service", tenant), Answers(400, "service not found"));
}

TEST_F(NacosHttpTest, BadInputIsExplainedAndChangesNothing) {
  for (const auto& [form, words] : std::vector<std::pair<std::string, std::string>>{
           {"port=80", "Param 'ip' is required"},
           {"ip=10.0.0.1&port=http", "a whole number"},
           {"ip=10.0.0.1&port=4294967376", "from 0 to 65535"},
           {"ip=10.0.0&port=80", "not an IPv4 or IPv6 address"},
           {first_ + "&weight=heavy", "a number"},
           {first_ + "&weight=NaN", "from 0 to 10000"},
           {first_ + "&metadata={", "a JSON object"},
           {first_ + R"(&metadata={"a":{"b":{"c":{"d":1}}}})", "at most 3 levels"},
           {"ip=0.0.0.0&port=80", "reach one host"},
           {first_ + "&metadata=k=%FF", "not UTF-8"},
           {first_ + "&metadata=preserved.heart.beat.interval=60000", "heart.beat.timeout"}}) {
    EXPECT_THAT(Ask("POST", "instance", form), Answers(400, words)) << form;
  }
  EXPECT_THAT(AsOperator("POST", "service", "protectThreshold=2"), Answers(400, "from 0 to 1"));
  EXPECT_THAT(AsOperator("POST", "service", R"(selector={"type":"cmdb"})"), Answers(400, "label"));
  EXPECT_THAT(AsOperator("PUT", "instance/metadata/batch", "metadata=k=v&instances=[oops"),
              Answers(400, "a JSON list"));
  EXPECT_THAT(AsOperator("PUT", "instance/metadata/batch", "metadata=k=v&instances=[]"),
              Answers(400, "leave it out"));
  EXPECT_THAT(Ask("PUT", "instance/list"), Answers(405, "use GET"));
  EXPECT_THAT(Ask("GET", "raft/state"), Answers(501, "there is no route"));
  EXPECT_THAT(GetService(), FailsWith(reasons::kNotFound));
}

TEST_F(NacosHttpTest, RegistrationObeysTheAccessKey) {
  const std::string secret = EnforceKey();

  EXPECT_EQ(Ask("POST", "instance", first_).status, 403);
  EXPECT_EQ(Ask("POST", "instance", first_ + "&password=wrong").status, 403);
  EXPECT_EQ(Ask("PUT", "instance/beat", R"(beat={"ip":"10.0.0.1","port":80})").status, 403);
  EXPECT_THAT(Ask("POST", "instance", first_ + "&password=" + secret), ok_);
  EXPECT_EQ(Ask("DELETE", "instance", first_).status, 403);
  EXPECT_THAT(Listed(), Lists("10.0.0.1"));
}

TEST_F(NacosHttpTest, ASignatureMayJoinTheGroupAndServiceThatAreSentApart) {
  const std::string secret = EnforceKey();
  const auto signed_for = [&](const std::string& name) {
    const std::string data = absl::StrCat(absl::ToUnixMillis(absl::Now()), "@@", name);
    const std::string signature = absl::Base64Escape(crypto::HmacSha1(secret, data));
    return absl::StrCat(first_, "&groupName=batch&ak=", app(), "&data=", data,
                        "&signature=", absl::StrReplaceAll(signature, {{"+", "%2B"}}));
  };
  const std::string joined = "batch@@" + app();

  EXPECT_EQ(Ask("POST", "instance", signed_for("other@@" + app())).status, 403);
  EXPECT_EQ(Ask("POST", "instance", signed_for("batch@@other")).status, 403);
  // As the Python client sends it, and as the Java client does.
  EXPECT_THAT(Ask("POST", "instance", signed_for(joined)), ok_);
  EXPECT_THAT(AskAbout(joined, "POST", "instance", signed_for(joined)), ok_);
  EXPECT_THAT(Listed("service { group: 'batch' }"), Lists("10.0.0.1"));
}

TEST_F(NacosHttpTest, AHostIsValidWhileItIsHealthy) {
  EXPECT_THAT(Ask("POST", "instance", first_ + "&ephemeral=false"), ok_);
  EXPECT_THAT(Ask("POST", "instance", second_ + "&ephemeral=false&healthy=false"), ok_);

  const nlohmann::json hosts = Hosts();
  EXPECT_EQ(hosts.at(0).at("valid"), true);
  EXPECT_EQ(hosts.at(1).at("valid"), false);
}

}  // namespace
}  // namespace serin::test
