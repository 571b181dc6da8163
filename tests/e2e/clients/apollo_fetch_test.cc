#include <algorithm>
#include <set>

#include "tests/e2e/clients/apollo_test.h"

namespace serin::test {
namespace {

using ApolloFetchTest = ApolloTest;

TEST_F(ApolloFetchTest, AnswersInFullAndThenWith304) {
  const Values values{{"timeout", "30"}, {"text", "\"<a>\\\n\t你好 🙂"}, {"empty", ""}};
  const int64_t revision = Release(values).revision();

  const HttpResponse first = Get(Configs());
  const std::string key = absl::StrCat(Connect().view_id(), "-r", revision);
  EXPECT_EQ(first.content_type, "application/json;charset=UTF-8");
  EXPECT_EQ(JsonIn(first), (nlohmann::json{{"appId", app()},
                                           {"cluster", "default"},
                                           {"namespaceName", "application"},
                                           {"configurations", values},
                                           {"releaseKey", key}}));
  EXPECT_EQ(Get(Configs() + "?releaseKey=" + key).status, 304);

  Release({{"timeout", "5"}});
  EXPECT_THAT(ConfigurationsIn(Get(Configs() + "?releaseKey=" + key)),
              testing::AllOf(testing::SizeIs(3), testing::Contains(testing::Pair("timeout", "5"))));
}

TEST_F(ApolloFetchTest, AnEmptyReleaseStillHasConfigurations) {
  Release({{"timeout", "30"}});
  Unset("timeout");
  Must(Try<v1::PublishRequest>("name: '$ns' force: true"));
  EXPECT_EQ(JsonIn(Get(Configs())).at("configurations"), nlohmann::json::object());
}

TEST_F(ApolloFetchTest, WhatIsUnknownOrUnpublishedIs404InEveryForm) {
  Set({{"timeout", "30"}});
  for (const std::string form :
       {"/configs/", "/configfiles/", "/configfiles/json/", "/configfiles/raw/"}) {
    EXPECT_THAT(Get(form + app() + "/default/application"),
                IsHttpError(404, "nothing has been published"));
    EXPECT_EQ(Get(form + app() + "/default/unknown").status, 404);
    EXPECT_EQ(Get(form + "unknown/default/application").status, 404);
    EXPECT_THAT(Get(form + app() + "/default/a%20b"), IsHttpError(404, "not a valid namespace"));
  }
}

TEST_F(ApolloFetchTest, BadRequestsSayWhy) {
  EXPECT_THAT(Get("/configs/a%FFb/default/application"), IsHttpError(400, "not a valid app name"));
  EXPECT_THAT(Get(Configs() + "?label=%zz"), IsHttpError(400, "percent-encode"));
  EXPECT_THAT(Get(Configs() + "?label=" + std::string(257, 'x')), IsHttpError(400, "256"));
  EXPECT_THAT(Get(Configs("default")), IsHttpError(404, "there is no route"));
  HttpClient client = Dial();
  client.Write("DELETE " + Configs() + " HTTP/1.1\r\n\r\n");
  EXPECT_THAT(client.Receive(), IsHttpError(405, "use GET"));
}

TEST_F(ApolloFetchTest, TextThatApolloWouldPassOverIsNoError) {
  Release({{"timeout", "30"}});
  EXPECT_EQ(ConfigurationsIn(
                Get(Configs("us%20east/application?dataCenter=a+b&ip=web-1&messages=%7B&label="))),
            (Values{{"timeout", "30"}}));
}

TEST_F(ApolloFetchTest, TriesTheClusterThenTheDataCentreThenDefault) {
  for (const std::string cluster : {"eu", "us"}) {
    CreateCluster(cluster);
    Release({{"from", cluster}}, "dev/" + cluster);
  }
  Release({{"from", "default"}});
  const auto cluster_for = [&](const std::string& rest) {
    return JsonIn(Get(Configs(rest))).at("cluster");
  };

  EXPECT_EQ(cluster_for("eu/application?dataCenter=us"), "eu");
  EXPECT_EQ(cluster_for("unknown/application?dataCenter=us"), "us");
  EXPECT_EQ(cluster_for("default/application?dataCenter=us"), "us");
  EXPECT_EQ(cluster_for("unknown/application"), "default");
}

TEST_F(ApolloFetchTest, MergesAPublicNamespaceWithTheAppsOverrides) {
  const Operator owner = NewApp();
  const std::string ns = owner.app() + ".db";
  owner.CreatePublicNamespace(ns);
  owner.Release({{"host", "db"}, {"pool", "8"}}, "dev/default/" + ns);
  EXPECT_EQ(JsonIn(Get(Configs("eu/" + ns))).at("cluster"), "eu");

  CreateOverride("dev/default/" + ns);
  Release({{"pool", "2"}}, "dev/default/" + ns);

  EXPECT_EQ(ConfigurationsIn(Get(Configs("eu/" + ns))), (Values{{"host", "db"}, {"pool", "2"}}));
  EXPECT_EQ(ConfigurationsIn(Get("/configs/apollonoappidplaceholder/default/" + ns)),
            (Values{{"host", "db"}, {"pool", "8"}}));
  EXPECT_EQ(Get("/configs/ApolloNoAppIdPlaceHolder/default/application").status, 404);
}

TEST_F(ApolloFetchTest, NamesIgnoreCaseAndSpaceButKeysDoNot) {
  const std::string shouted = absl::AsciiStrToUpper(app());
  const std::string target = "/configs/" + shouted + "/DEFAULT/Application.PROPERTIES%20";
  Release({{"Ttl", "1"}, {"TTL", "2"}});
  const nlohmann::json answer = JsonIn(Get(target));
  EXPECT_EQ(answer.at("appId"), shouted);
  EXPECT_EQ(answer.at("namespaceName"), "Application.PROPERTIES ");

  HttpClient poll =
      Held(Notifications({{"APPLICATION ", LatestRevision()}}, "cluster=Default&appId=" + shouted));
  Release({{"Ttl", "3"}});

  EXPECT_EQ(IdsIn(poll.Receive()), (NotificationIds{{"APPLICATION", LatestRevision()}}));
  EXPECT_EQ(ConfigurationsIn(Get(target)), (Values{{"Ttl", "3"}, {"TTL", "2"}}));
}

TEST_F(ApolloFetchTest, RulesPickByLabelAndByRange) {
  Release({{"on", "main"}});
  StartGray({{"on", "gray"}}, "labels: 'a b+c' ips: '10.1.0.0/16'");
  const auto on = [&](const std::string& query, const std::string& headers = "") {
    return ConfigurationsIn(Get(Configs() + query, headers)).at("on");
  };

  EXPECT_EQ(on(""), "main");
  EXPECT_EQ(on("?label=a+b%2Bc"), "gray");
  EXPECT_EQ(on("?ip=10.1.200.3"), "gray");
  EXPECT_EQ(on("", "X-Forwarded-For: 10.1.0.9, 10.2.0.1\r\n"), "gray");
  EXPECT_EQ(on("?ip=10.2.0.1", "X-Forwarded-For: 10.1.0.9\r\n"), "main");
  EXPECT_EQ(JsonIn(Get("/configfiles/json/" + app() + "/default/application?ip=10.1.0.1")).at("on"),
            "gray");

  const std::string branch = SetRules({"ips: '127.0.0.0/8'"}).name();
  EXPECT_EQ(JsonIn(Get(Configs())).at("cluster"), branch.substr(branch.rfind('/') + 1));
}

TEST_F(ApolloFetchTest, APercentagePicksByAddressAndOnlyGrows) {
  Release({{"on", "main"}});
  StartGray({{"on", "gray"}}, "percent: 20");
  const auto picked = [&] {
    HttpClient client = Dial();
    std::set<std::string> addresses;
    for (int i = 0; i < 1000; ++i) {
      const std::string ip = absl::StrCat("10.0.", i / 250, ".", i % 250);
      if (ConfigurationsIn(client.Get(Configs() + "?ip=" + ip)).at("on") == "gray")
        addresses.insert(ip);
    }
    return addresses;
  };

  const std::set<std::string> at_first = picked();
  ASSERT_NEAR(at_first.size(), 200, 80);
  EXPECT_EQ(Resolved("ip: '" + *at_first.begin() + "'").at("on"), "gray");
  SetRules({"percent: 60"});
  const std::set<std::string> later = picked();
  EXPECT_NEAR(later.size(), 600, 100);
  EXPECT_TRUE(std::ranges::includes(later, at_first));
}

TEST_F(ApolloFetchTest, ConfigFilesGivePropertiesAsTextOrJson) {
  const Values values{{"a b#", " x=y:z!#\\\t\n é"}};
  Release(values);
  const std::string rest = app() + "/default/application";

  EXPECT_EQ(JsonIn(Get("/configfiles/json/" + rest)), nlohmann::json(values));
  for (const std::string form : {"/configfiles/", "/configfiles/raw/"}) {
    const HttpResponse answer = Get(form + rest + "?releaseKey=" + Connect().view_id());
    EXPECT_EQ(answer.content_type, "text/plain;charset=UTF-8");
    EXPECT_EQ(answer.body, R"(a\ b\#=\ x\=y\:z\!\#\\\t\n é)"
                           "\n");
  }
}

TEST_F(ApolloFetchTest, ConfigFilesGiveAFileRawOrUnderTheKeyContent) {
  struct File {
    std::string name, text, type;
  };
  for (const auto& [name, text, type] :
       {File{"a.yaml", "a: 1\n", "application/yaml"}, File{"a.yml", "a: 2\n", "application/yaml"},
        File{"a.json", "{\"a\": 1}", "application/json"},
        File{"a.xml", "<a>\\n</a>", "application/xml"}, File{"a.txt", "a\r\n", "text/plain"}}) {
    CreateNamespace(name);
    Import(text, "dev/default/" + name);
    Publish("dev/default/" + name);
    const HttpResponse raw = Get("/configfiles/raw/" + app() + "/default/" + name);
    EXPECT_EQ(raw.body, text);
    EXPECT_EQ(raw.content_type, type + ";charset=UTF-8");
    EXPECT_EQ(JsonIn(Get("/configfiles/json/" + app() + "/default/" + name)),
              (nlohmann::json{{"content", text}}));
  }
  EXPECT_EQ(Get("/configfiles/" + app() + "/default/a.yaml").body, "content=a\\: 1\\n\n");
}

}  // namespace
}  // namespace serin::test
