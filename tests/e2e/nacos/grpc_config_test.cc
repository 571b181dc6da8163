// Configuration over Nacos's gRPC protocol, message by message. tests/compat has the real clients.

#include <string>

#include "tests/e2e/nacos/protocol_test.h"
#include "tests/support/database_link.h"

namespace serin::test {
namespace {

using NacosGrpcConfigTest = NacosProtocolTest;

TEST_F(NacosGrpcConfigTest, AQueryHasWhatEverySdkNeedsAndNothingThatOneCannotRead) {
  Import("# a comment\nb=é 😀\na=1\n");
  Publish();
  const Wire wire = Dial();

  NacosMessage found = Query(wire, Config());
  EXPECT_GT(found.body["lastModified"], 1'700'000'000'000);
  found.body.erase("lastModified");
  const std::string text = "b=é 😀\na=1\n";
  EXPECT_EQ(found.body, (Json{{"resultCode", 200},
                              {"errorCode", 0},
                              {"success", true},
                              {"content", text},
                              {"md5", Md5Hex(text)},
                              {"contentType", "properties"},
                              {"encryptedDataKey", ""},
                              {"beta", false}}));

  const NacosMessage missing = Query(wire, Config("other.yaml"));
  EXPECT_THAT(missing, IsMissingConfig());
  EXPECT_TRUE(missing.body.contains("lastModified") && missing.body.contains("beta")) << missing;
}

TEST_F(NacosGrpcConfigTest, ANameReachesOnlyTheNamespaceThatIsSpelledLikeIt) {
  Release({{"password", "of the default tenant"}});
  CreateCluster("test");
  CreateNamespace("orders.txt");
  Import("a: 1", "dev/test/orders.txt");
  Publish("dev/test/orders.txt");
  const Operator other = NewApp();
  other.CreatePublicNamespace(other.app());
  other.Release({{"shared", "1"}}, "dev/default/" + other.app());
  const Wire wire = Dial();

  EXPECT_THAT(Query(wire, Config("application.properties", "public")),
              HasContent("password=of the default tenant\n"));
  EXPECT_THAT(Query(wire, Config("orders", "test")), HasContent("a: 1"));
  for (const Json& config :
       {Config("application.properties", "test"), Config("application.properties", "nowhere"),
        Config("application.properties", "default"), Config("application"),
        Config("Application.properties"), Config("orders", "Test"), Config("orders"),
        Config(other.app() + ".properties"), Config("org.x.Demo:::provider")}) {
    EXPECT_THAT(Query(wire, config), IsMissingConfig()) << config;
  }
}

TEST_F(NacosGrpcConfigTest, AListenerIsToldOfEachChangeInItsOwnSpelling) {
  const Wire wire = Dial();
  const Json config = Config("application.properties", "public");
  EXPECT_EQ(Listen(wire, config, "").body["changedConfigs"], Json::array());

  Release({{"a", "1"}});
  NacosMessage push = NextPush(wire);
  EXPECT_EQ(push.type, "ConfigChangeNotifyRequest");
  EXPECT_TRUE(push.body["requestId"].is_string());
  push.body.erase("requestId");
  Json expected = config;
  expected["headers"] = Json::object();
  EXPECT_EQ(push.body, expected);
  EXPECT_EQ(Listen(wire, config, "").body["changedConfigs"], Json::array({config}));
  EXPECT_THAT(Query(wire, config), HasContent("a=1\n"));
  EXPECT_EQ(Listen(wire, config, Md5Hex("a=1\n")).body["changedConfigs"], Json::array());

  // Only the second is pushed, since the first is no longer listened for.
  CreateNamespace("db");
  Listen(wire, Config("db.properties"), "");
  Ask(wire, "ConfigBatchListenRequest", {{"listen", false}, {"configListenContexts", {config}}});
  Release({{"a", "2"}});
  Release({{"b", "1"}}, "dev/default/db");
  EXPECT_EQ(NextPush(wire).body["dataId"], "db.properties");
}

TEST_F(NacosGrpcConfigTest, OneOfThousandsOfListensIsToldAndTooManyAreRefused) {
  const Wire wire = Dial();
  const auto listen = [&](int first, int count, bool adds) {
    Json contexts = Json::array();
    for (int i = first; i < first + count; ++i)
      contexts.push_back(Config(absl::StrCat("c", i, ".properties")));
    return Ask(wire, "ConfigBatchListenRequest",
               {{"listen", adds}, {"configListenContexts", contexts}});
  };
  EXPECT_EQ(listen(0, 9'000, true).error_code(), 0);
  EXPECT_THAT(listen(9'000, 1'001, true), IsRefusedWith(400, "configs that a client listens for"));
  listen(10, 8'990, false);
  EXPECT_EQ(listen(9'000, 1, true).error_code(), 0);

  for (const std::string ns : {"c5", "c9000"}) {
    CreateNamespace(ns);
    Release({{"a", "1"}}, "dev/default/" + ns);
    EXPECT_EQ(NextPush(wire).body["dataId"], ns + ".properties");
    Query(wire, Config(ns + ".properties"));
  }
}

TEST_F(NacosGrpcConfigTest, AClientIsPendingAndIsRemindedUntilItHasRead) {
  Release({{"a", "1"}});
  Wire wire = Dial({.ip = "10.1.2.3"});
  Listen(wire, Config(), Query(wire, Config()).body["md5"]);
  const v1::Client client = AwaitClient(v1::Client::PROGRESS_CURRENT);
  EXPECT_EQ(client.protocol(), v1::Client::PROTOCOL_NACOS);
  EXPECT_EQ(client.ip(), "10.1.2.3");

  Release({{"a", "2"}});
  EXPECT_EQ(NextPush(wire).type, "ConfigChangeNotifyRequest");
  EXPECT_EQ(NextPush(wire).type, "ConfigChangeNotifyRequest");
  EXPECT_EQ(AwaitClient(v1::Client::PROGRESS_PENDING).release(), 1);
  Query(wire, Config());
  EXPECT_EQ(AwaitClient(v1::Client::PROGRESS_CURRENT).release(), 2);

  // The same text gives it nothing to read, and it must not be waited for.
  Must(Try<v1::PublishRequest>("name: '$ns' even_if_unchanged: true"));
  EXPECT_EQ(AwaitClient(v1::Client::PROGRESS_CURRENT).release(), 3);
  wire.reset();
  EXPECT_TRUE(Eventually([this] { return Clients().empty(); }));
}

TEST_F(NacosGrpcConfigTest, ABranchPicksByTheStatedAddressALabelOrATag) {
  Release({{"a", "1"}, {"b", "1"}});
  StartGray({{"a", "2"}}, "labels: 'canary' labels: 'zone=eu' ips: '10.9.0.0/16'");
  const std::string gray = "a=2\nb=1\n";

  for (const NacosConnection::Setup& setup : std::vector<NacosConnection::Setup>{
           {.ip = "10.9.0.1"},
           {.labels = {{"app_zone", "eu"}}},
           {.labels = {{"app_nacos.config.gray.label", "canary"}}},
           {.labels = {{"app_nacos_config_gray_label", "canary"}}}}) {
    EXPECT_THAT(Query(Dial(setup), Config()), HasContent(gray)) << setup.ip << setup.labels;
  }
  const Wire plain = Dial({.labels = {{"zone", "eu"}}});
  EXPECT_THAT(Query(plain, Config()), HasContent("a=1\nb=1\n"));
  Json tagged = Config();
  tagged["tag"] = "canary";
  EXPECT_THAT(Query(plain, tagged), HasContent(gray));

  // A read agrees with the listen that asked for it, though it has no tag.
  Json context = Config();
  context["md5"] = "";
  Ask(plain, "ConfigBatchListenRequest", {{"configListenContexts", {context}}},
      {{"Vipserver-Tag", "canary"}});
  EXPECT_THAT(Query(plain, Config()), HasContent(gray));
  Abandon();
  EXPECT_EQ(NextPush(plain).type, "ConfigChangeNotifyRequest");
  EXPECT_THAT(Query(plain, Config()), HasContent("a=1\nb=1\n"));
}

TEST_F(NacosGrpcConfigTest, ASecretIsRefusedWithoutBeingCalledMissingOrFailingTheBatch) {
  Release({{"password", "hunter2"}});
  const Outcome marked = Serin({"secret", "mark", app() + "/dev", "password"});
  ASSERT_EQ(marked.exit_code, 0) << marked.err;
  CreateNamespace("db");
  Release({{"b", "1"}}, "dev/default/db");
  const Wire wire = Dial();

  EXPECT_THAT(Query(wire, Config()), IsRefusedWith(403, "access key"));
  EXPECT_THAT(Listen(wire, Config(), ""), IsRefusedWith(403, "access key"));
  EXPECT_EQ(Ask(wire, "ConfigBatchListenRequest",
                {{"configListenContexts", {Config(), Config("db.properties")}}})
                .body["changedConfigs"],
            Json::array({Config("db.properties")}));
}

TEST_F(NacosGrpcConfigTest, APublishIsServedWhenItReturnsAndARemovalMakesItMissing) {
  const Wire wire = Dial({}, {{"accessToken", TokenFor("ada", stack().token())}});
  Json publish = Config("big.yaml");
  const std::string text = "a: " + std::string(size_t{3} << 20, 'x') + "\n";
  publish["content"] = text;

  EXPECT_EQ(Ask(wire, "ConfigPublishRequest", publish).error_code(), 0);
  EXPECT_THAT(Ask(wire, "ConfigQueryRequest", Config("big.yaml")), HasContent(text));

  publish["content"] = "a: 2";
  for (const char* gray : {"betaIps", "tag", "encryptedDataKey"}) {
    Json refused = publish;
    refused["additionMap"] = {{gray, "x"}};
    EXPECT_EQ(Ask(wire, "ConfigPublishRequest", refused).error_code(), 400) << gray;
  }
  Json tagged = Config("big.yaml");
  tagged["tag"] = "x";
  EXPECT_THAT(Ask(wire, "ConfigRemoveRequest", tagged), IsRefusedWith(400, "branch"));
  EXPECT_EQ(Ask(Dial(), "ConfigPublishRequest", publish).error_code(), 403);
  EXPECT_EQ(History("dev/default/big.yaml").size(), 1);

  EXPECT_EQ(Ask(wire, "ConfigRemoveRequest", Config("big.yaml")).error_code(), 0);
  EXPECT_THAT(Ask(wire, "ConfigQueryRequest", Config("big.yaml")), IsMissingConfig());
}

TEST_F(NacosGrpcConfigTest, WhatCannotBeServedIsAnErrorOfTheTransport) {
  const Wire wire = Dial();
  const auto expect_error = [](const NacosMessage& answer, int code) {
    EXPECT_EQ(answer.type, "ErrorResponse");
    EXPECT_THAT(answer, IsRefusedWith(code, ""));
  };
  expect_error(Ask(wire, "ConfigFuzzyWatchRequest", Json::object()), 302);
  const NacosMessage unreadable =
      Must(wire->CallWithText("ConfigQueryRequest", R"({"dataId":["a secret"]})", kPatience));
  expect_error(unreadable, 502);
  EXPECT_THAT(unreadable.body.dump(), testing::Not(testing::HasSubstr("secret")));
  EXPECT_EQ(Ask(wire, "HealthCheckRequest", Json::object()).error_code(), 0);
  expect_error(Must(NacosConnection(replica().address())
                        .Call("HealthCheckRequest", Json::object(), kPatience)),
               301);

  EXPECT_THAT(
      Must(wire->CallWithText(
          "ConfigQueryRequest",
          R"({"dataId":"a","group":null,"tenant":null,"tag":null,"headers":{},"notify":false})",
          kPatience)),
      IsMissingConfig());
}

using NacosLaggingReplicaTest = PrivateNacosProtocolTest;

TEST_F(NacosLaggingReplicaTest, AClientThatMovesToItIsNotTakenBackInTime) {
  DatabaseLink link(replica(1), postgres());
  Release({{"a", "1"}});
  const Wire wire = Dial({}, {}, 1);
  link.Set(DatabaseLink::State::kCut);
  Release({{"a", "2"}});
  CreateNamespace("db");
  Release({{"b", "1"}}, "dev/default/db");

  EXPECT_EQ(Listen(wire, Config(), Md5Hex("a=2\n")).body["changedConfigs"], Json::array());
  EXPECT_EQ(Listen(wire, Config("db.properties"), Md5Hex("b=1\n")).body["changedConfigs"],
            Json::array());
  for (const Json& config : {Config(), Config("db.properties")})
    EXPECT_THAT(Ask(wire, "ConfigQueryRequest", config), IsRefusedWith(500, "behind"));

  Release({{"a", "3"}});
  link.Set(DatabaseLink::State::kWorking);
  EXPECT_EQ(NextPush(wire).body["dataId"], "application.properties");
  EXPECT_THAT(Ask(wire, "ConfigQueryRequest", Config()), HasContent("a=3\n"));
  EXPECT_THAT(Ask(wire, "ConfigQueryRequest", Config("db.properties")), HasContent("b=1\n"));
}

}  // namespace
}  // namespace serin::test
