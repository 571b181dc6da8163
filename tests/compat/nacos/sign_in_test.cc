// Signing in and publishing, in a closed environment.

#include "tests/compat/nacos/scenario.h"

namespace serin::test {
namespace {

class NacosSignInTest : public NacosScenario {
 protected:
  NacosSignInTest() { CloseEnvironments(); }

  nlohmann::json Text(const std::string& content, const std::string& data_id = "notes") const {
    nlohmann::json fields = Config(data_id);
    fields["content"] = content;
    return fields;
  }

  // Each call uses new values and addresses, so that no cache can pass for an answer.
  void ExpectReadsAndRegisters(NacosDriver& client, const nlohmann::json& credentials) {
    const std::string pool = absl::StrCat(++round_);
    Release({{"pool", pool}});
    AwaitReplicas();
    Open(client, credentials);
    EXPECT_EQ(client.Do("get", Config()), "pool=" + pool + "\n");
    client.Do("listen", Config());
    Release({{"pool", pool + "0"}});
    client.Await(kApplication, "pool=" + pool + "0\n");

    client.Do("register", Instance(round_));
    client.Do("subscribe", Service());
    client.Await(app(), ::testing::HasSubstr("10.0.0." + pool + "*2"));
  }

  // As the actuator of Spring Cloud Alibaba 2023 does, over HTTP.
  void ExpectMarksItselfDownAndUp(NacosDriver& client) const {
    nlohmann::json instance = Instance(round_);
    for (const bool enabled : {false, true}) {
      instance["enabled"] = enabled;
      client.Do("update", instance);
      EXPECT_EQ(Must(GetInstance(round_)).enabled(), enabled);
    }
  }

 private:
  int round_ = 0;
};

TEST_P(NacosSignInTest, ByAnAccessKeyItsSignatureOrANacosUser) {
  Release({{"pool", "8"}});
  BindGroup(app());
  const std::string key = NewAccessKey();
  const std::string password = NewNacosUser("ada", R"(
    permissions { resource: 'public:$app:config/*' read: true }
    permissions { resource: 'public:DEFAULT_GROUP:naming/*' read: true write: true })");

  NacosDriver& client = StartClient();
  for (const nlohmann::json& wrong : {nlohmann::json::object(),
                                      {{"username", app()}, {"password", "wrong"}},
                                      {{"accessKey", app()}, {"secretKey", "wrong"}}}) {
    Open(client, wrong);
    EXPECT_FALSE(client.Try("get", Config()).ok()) << wrong;
    EXPECT_FALSE(client.Try("register", Instance(99)).ok()) << wrong;
  }
  EXPECT_THAT(GetService(), FailsWith(reasons::kNotFound));

  ExpectReadsAndRegisters(client, {{"username", app()}, {"password", key}});
  if (GetParam() == NacosSdk::kJava2 || GetParam() == NacosSdk::kJava3)
    ExpectMarksItselfDownAndUp(client);
  EXPECT_FALSE(client.Try("publish", Text("pool=1", kApplication)).ok());
  ExpectReadsAndRegisters(client, {{"accessKey", app()}, {"secretKey", key}});
  ExpectReadsAndRegisters(client, {{"username", "ada"}, {"password", password}});
  EXPECT_FALSE(client.Try("publish", Text("pool=1", kApplication)).ok());
  EXPECT_EQ(Resolved(), (Values{{"pool", "30"}}));
}

TEST_P(NacosSignInTest, AUserOrATokenPublishesAndRemoves) {
  const std::string text = "你好 a&b+c%\n";
  const std::string password = NewNacosUser(
      "ada", "permissions { resource: 'public:$app:config/*' read: true write: true }");
  NacosDriver& client = StartClient({{"username", "ada"}, {"password", password}});
  client.Do("listen", Config("notes"));

  client.Do("publish", Text(text));
  EXPECT_EQ(client.Do("get", Config("notes")), text);
  client.Await("notes", text);
  client.Do("publish", Text("pool = 8", kApplication));
  EXPECT_EQ(Resolved(), (Values{{"pool", "8"}}));

  client.Do("remove", Config("notes"));
  client.Await("notes", "");
  EXPECT_THAT(client.complaints(), ::testing::IsEmpty());
  client.Do("publish", Text("one"));
  client.Await("notes", "one");
  EXPECT_EQ(History("dev/default/notes.txt").size(), 3);

  EXPECT_FALSE(client.Try("publish", Text("{", "broken.json")).ok());
  if (SpeaksGrpc()) {
    nlohmann::json swap = Text("two");
    swap["casMd5"] = "f97c5d29941bfb1b2fdab0874906ab82";  // Of "one".
    client.Do("publish", swap);
    swap["content"] = "three";
    EXPECT_FALSE(client.Try("publish", swap).ok());
    EXPECT_EQ(Resolved("", "dev/default/notes.txt"), (Values{{"content", "two"}}));
  }

  Open(client, {{"username", "ci"}, {"password", NewToken(v1::ROLE_OWNER)}});
  client.Do("publish", Text("pool=16", kApplication));
  EXPECT_EQ(Resolved(), (Values{{"pool", "16"}}));
}

FOR_EACH_NACOS_SDK(NacosSignInTest);

}  // namespace
}  // namespace serin::test
