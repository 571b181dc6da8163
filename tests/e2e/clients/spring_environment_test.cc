#include "tests/e2e/clients/spring_test.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using SpringEnvironmentTest = SpringTest;

TEST_F(SpringEnvironmentTest, FilesComeInSpringBootsOrder) {
  Release({{"who", "application"}});
  for (const std::string& ns :
       {app() + ".yml", app() + "-a.yml", std::string("application.yml"),
        std::string("application.yaml"), std::string("application-a.yml"),
        std::string("application-b.yml"), std::string("application-c.yml")}) {
    PublishFile(ns, "who: " + ns + "\n");
  }
  EXPECT_THAT(
      SourceNames(Spring("/a,b")),
      ElementsAre("application-b.yml", app() + "-a.yml", "application-a.yml", app() + ".yml",
                  "application.properties", "application.yml", "application.yaml"));
  EXPECT_EQ(SourceNames(Spring("/b%2Ca")).front(), app() + "-a.yml");
  EXPECT_EQ(SourceNames(Spring("/no%20such")).front(), app() + ".yml");

  // A group's members come right after it.
  Release({{"spring.profiles.group.g", "c, g"}});
  std::vector<std::string> names = SourceNames(Spring("/g,b"));
  names.resize(2);
  EXPECT_THAT(names, ElementsAre("application-b.yml", "application-c.yml"));
  Release({{"spring.profiles.include", "b"}});
  EXPECT_EQ(SourceNames(Spring("/c")).front(), "application-b.yml");
}

TEST_F(SpringEnvironmentTest, ASectionIsASourceThatKeepsItsCondition) {
  PublishFile("application.yml",
              "a: 1\n---\n---\nspring.profiles: [prod, eu]\na: 2\n---\n"
              "spring.config.activate.on-profile: '!prod'\na: 3\n");
  EXPECT_THAT(SourceNames(Spring("/prod")),
              ElementsAre("application.yml (document #1)", "application.yml (document #0)"));
  EXPECT_EQ(FirstSource(Spring("/prod")),
            R"({"spring.config.activate.on-profile": "prod,eu", "a": 2})"_json);
  EXPECT_EQ(FirstSource(Spring()),
            R"({"spring.config.activate.on-profile": "!prod", "a": 3})"_json);

  Import("%cpu=80\nhosts[]=a, b\n#---\nspring.config.activate.on-profile=prod\na=4\n");
  Publish();
  EXPECT_EQ(FirstSource(Spring("/prod")),
            R"({"spring.config.activate.on-profile": "prod", "a": "4"})"_json);
  EXPECT_EQ(FirstSource(Spring()), R"({"%cpu": "80", "hosts[0]": "a", "hosts[1]": "b"})"_json);
}

// The expected values are what spring-cloud-config-server 4.3.0 gives.
TEST_F(SpringEnvironmentTest, YamlHasTheKeysAndTypesThatSpringBootReads) {
  PublishFile("application.yml", R"(
n: [010, 0xFF, -0b101, +1_000, 12:30, 9007199254740993, 1.10, 1e3, -.inf, !!int "5", !!float 5]
t: [NO, y, 2024-01-02, "010", !!str 5, ~, [], {}, "é\n"]
codes: {404: a, "500": b, "[a.b/c]": c, no: d}
)");
  EXPECT_THAT(
      Get(Spring()).body,
      HasSubstr(R"({"n[0]":8,"n[1]":255,"n[2]":-5,"n[3]":1000,"n[4]":750,"n[5]":9007199254740993,)"
                R"("n[6]":1.1,"n[7]":1000.0,"n[8]":"-Infinity","n[9]":5,"n[10]":5.0,)"
                R"("t[0]":false,"t[1]":"y","t[2]":"2024-01-02","t[3]":"010","t[4]":"5","t[5]":"",)"
                R"("t[6]":"","t[8]":"é\n",)"
                R"("codes[404]":"a","codes.500":"b","codes[a.b/c]":"c","codes[false]":"d"})"));
}

TEST_F(SpringEnvironmentTest, VersionTwoHasOriginsAndTheVersionFollowsTheReleases) {
  const std::string type = "application/vnd.spring-cloud.config-server.v2+json";
  Release({{"a", "1"}});
  const HttpResponse answer = Get(Spring("/x,y/main"), "Accept: " + type + "\r\n");
  EXPECT_EQ(answer.content_type, type);
  nlohmann::json environment = JsonIn(answer);
  const std::string version = environment.at("version");
  environment.erase("version");
  EXPECT_EQ(environment, nlohmann::json::parse(R"({"name": ")" + app() + R"(",
      "profiles": ["x", "y"], "label": "main", "state": null, "propertySources": [
        {"name": "application.properties", "source": {"a": {"value": "1", "origin": "release 1"}}}]})"));

  EXPECT_EQ(JsonIn(Get(Spring())).at("version"), version);
  Release({{"a", "2"}});
  EXPECT_NE(JsonIn(Get(Spring())).at("version"), version);
}

TEST_F(SpringEnvironmentTest, ALabelIsAClusterThatMustHaveARelease) {
  Release({{"who", "default"}});
  CreateCluster("release-2");
  CreateCluster("eu");
  EXPECT_THAT(Get(Spring("/default/release(_)2")), IsHttpError(404, "the label stands for"));
  EXPECT_EQ(Get(Spring("/default/no%20name")).status, 404);
  EXPECT_THAT(Get(Spring("/default/eu,main")), IsHttpError(400, "send-all-labels"));
  EXPECT_EQ(FirstSource(Spring("/default/master", "/cluster=eu")).at("who"), "default");

  Release({{"who", "eu"}}, "dev/eu");
  Release({{"who", "two"}}, "dev/release-2");
  EXPECT_EQ(FirstSource(Spring("/default/main", "/cluster=eu")).at("who"), "eu");
  EXPECT_EQ(FirstSource(Spring("/default/release(_)2", "/cluster=eu")).at("who"), "two");
}

TEST_F(SpringEnvironmentTest, AnotherAppsFilesCountOnlyWhenThatAppIsNamed) {
  const Operator common = NewApp();
  const Operator stranger = NewApp();
  const std::string shared = common.app() + ".yml";
  Release({{"who", "own"}});
  EXPECT_THAT(Get(Spring("/prod", "/shared=" + common.app())), IsHttpError(404, shared));
  common.CreatePublicNamespace(shared);
  PublishAs(common, shared, "who: shared\n");
  for (const std::string& ns : {common.app() + "-prod.yml", app() + "-prod.yml"}) {
    stranger.CreatePublicNamespace(ns);
    PublishAs(stranger, ns, "who: stranger\n");
  }

  EXPECT_THAT(SourceNames(Spring("/prod")), ElementsAre("application.properties"));
  EXPECT_THAT(SourceNames(Spring("/prod", "/shared=" + common.app())),
              ElementsAre("application.properties", shared));
  EXPECT_THAT(SourceNames(Spring("," + common.app() + "/prod")),
              ElementsAre(shared, "application.properties"));
  EXPECT_THAT(SourceNames("/spring/" + common.app() + "," + app() + "/prod", Basic(app(), "")),
              ElementsAre("application.properties", shared));

  CreateOverride("dev/default/" + shared);
  PublishAs(*this, shared, "more: 1\n");
  EXPECT_EQ(FirstSource(Spring("," + common.app() + "/prod")),
            R"({"who": "shared", "more": 1})"_json);
}

TEST_F(SpringEnvironmentTest, AMistakeIsNeverAnEmptySuccess) {
  EXPECT_THAT(Get("/spring/nobody/default"), IsHttpError(404, "does not exist, or has published"));
  PublishFile("application-prod.yml", "a: 1\n");
  EXPECT_THAT(Get(Spring()), IsHttpError(404, "publish its namespace application"));
  EXPECT_EQ(Get(Spring("-dev.yml")).status, 404);
  EXPECT_EQ(Get(Spring("/prod")).status, 200);

  EXPECT_THAT(Get(Spring("/prod", "/clustr=eu")), IsHttpError(400, "no option"));
  EXPECT_EQ(Get(Spring("/prod", "/ip=nowhere")).status, 400);
  EXPECT_EQ(Get("/spring/,/prod").status, 400);
  EXPECT_EQ(Get("/spring/%FF/prod").status, 400);
  std::string profiles = "/prod";
  for (int i = 0; i < 64; ++i) absl::StrAppend(&profiles, ",p", i);
  EXPECT_THAT(Get(Spring(profiles)), IsHttpError(400, "profiles"));
  for (const std::string target : {"/spring", "/spring/shop", "/spring/shop.yml"})
    EXPECT_THAT(Get(target), IsHttpError(404, "there is no route"));

  HttpClient connection = Dial();
  connection.Write("POST /spring/encrypt HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\n\r\n");
  EXPECT_EQ(connection.Receive().status, 405);
}

TEST_F(SpringEnvironmentTest, AnAppMayHaveTheNameOfAnotherProtocolsRoute) {
  for (const std::string name : {"configs", "nacos", "services", "spring"}) {
    In(name).CreateApp();
    In(name).Release({{"who", name}});
    EXPECT_EQ(FirstSource("/spring/" + name + "/default").at("who"), name);
  }
  EXPECT_THAT(Get("/configs/default"), IsHttpError(404, "/configs/{app}"));
  EXPECT_THAT(Get("/nacos/default"), IsHttpError(501, "Nacos's HTTP APIs"));
  Release({{"a", "1"}});
  EXPECT_THAT(Get("/" + app() + "/default"), IsHttpError(404, "not found"));
}

}  // namespace
}  // namespace serin::test
