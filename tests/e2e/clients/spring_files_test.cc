#include "tests/e2e/clients/spring_test.h"

namespace serin::test {
namespace {

using SpringFilesTest = SpringTest;

TEST_F(SpringFilesTest, AMergedFileHasTheValuesThatWin) {
  PublishFile("application.yml",
              "db: {host: h, port: 1, url: '${db.host}:${db.port}'}\nhosts: [a, b]\nzip: '010'\n"
              "---\nspring.config.activate.on-profile: prod\nhosts: [{name: p}]\n"
              "---\nspring.config.activate.on-cloud-platform: kubernetes\nzip: pod\n");
  PublishFile("application-prod.yml", "db.port: 2\nnote: \"a\\nb\"\n");

  EXPECT_EQ(Get(Spring("-prod.properties")).body,
            "db.host: h\ndb.port: 2\ndb.url: h:2\nzip: 010\nhosts[0].name: p\nnote: a\\nb\n");
  EXPECT_EQ(Get(Spring("-prod.yml", "/main")).body,
            "db:\n  host: h\n  port: 2\n  url: h:2\nzip: '010'\nhosts:\n  - name: p\n"
            "note: |-\n  a\n  b\n");
  EXPECT_EQ(JsonIn(Get(Spring("-default.json?resolvePlaceholders=false"))), R"({
      "db": {"host": "h", "port": 1, "url": "${db.host}:${db.port}"},
      "hosts": ["a", "b"], "zip": "010"})"_json);
}

TEST_F(SpringFilesTest, KeysThatCannotBeNestedStayTogether) {
  Import(
      "level.com.shop=a\nlevel.com=b\nl[0][0]=c\nl[999999999]=d\nl.x=e\nm[a.b]=f\nx..y=g\nz.=h\n");
  Publish();
  EXPECT_EQ(JsonIn(Get(Spring("-default.json"))), R"({
      "level": {"com.shop": "a", "com": "b"}, "l": [["c"]], "l[999999999]": "d", "l.x": "e",
      "m[a.b]": "f", "x": {".y": "g"}, "z": {"": "h"}})"_json);
}

TEST_F(SpringFilesTest, APlainFileIsItsProfilesAndHasItsPlaceholdersResolved) {
  const std::string text = R"(${host} ${no:${host}} ${${which}} \${host} ${no} ${open)";
  PublishFile("nginx.conf.txt", text);
  EXPECT_EQ(Get(Spring("/dev/main/nginx.conf?resolvePlaceholders=false")).body, text);
  EXPECT_EQ(Get(Spring("/dev/main/nginx.conf"), "Accept: application/octet-stream\r\n").body, text);

  Release({{"host", "h"}, {"which", "host"}});
  EXPECT_EQ(Get(Spring("/dev/nginx.conf?useDefaultLabel")).body, "h h h ${host} ${no} ${open");
  PublishFile("log-back-prod.xml", "<a>${host}</a>");
  EXPECT_EQ(Get(Spring("/eu,prod/main/log/back.xml")).body, "<a>h</a>");
  EXPECT_THAT(Get(Spring("/eu/main/log/back.xml")), IsHttpError(404, "log-back.xml"));
  EXPECT_EQ(Get(Spring("/dev/main/application.properties")).body, "host=h\nwhich=host\n");
}

TEST_F(SpringFilesTest, PlaceholdersThatNeverEndAreRefused) {
  Release({{"a", "${b}"}, {"b", "${a}"}});
  EXPECT_THAT(Get(Spring("-default.yml")), IsHttpError(400, "refers to itself"));

  Values doubling{{"a", "1"}, {"b", "2"}, {"k0", "x"}};
  for (int i = 1; i < 40; ++i)
    doubling[absl::StrCat("k", i)] = absl::StrCat("${k", i - 1, "}${k", i - 1, "}");
  Release(doubling);
  EXPECT_THAT(Get(Spring("-default.yml")), IsHttpError(400, "bytes from placeholders"));
  EXPECT_EQ(Get(Spring()).status, 200);
}

}  // namespace
}  // namespace serin::test
