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

TEST_F(SpringFilesTest, PlaceholdersCostNoMoreThanAMultipleOfTheInput) {
  Values doubling{{"a0", "xxxxxxxxxxxxxx"}};
  for (int i = 1; i < 20; ++i)
    doubling[absl::StrCat("a", i)] = absl::StrCat("${a", i - 1, "}${a", i - 1, "}");
  Release(doubling);
  PublishFile("last.txt", "${a19}");
  for (const std::string rest :
       {"-default.json", "-default.properties", "/default/main/last.txt"}) {
    EXPECT_THAT(Get(Spring(rest)), IsHttpError(400, "bytes from placeholders")) << rest;
    EXPECT_EQ(Get(Spring(rest + "?resolvePlaceholders=false")).status, 200) << rest;
  }

  // Its result is one byte, but each level reads the long key again.
  std::string nested(20'000, 'k');
  for (int i = 0; i < 50; ++i) nested = absl::StrCat("${", nested, ":x}");
  PublishFile("nested.txt", nested);
  EXPECT_THAT(Get(Spring("/default/main/nested.txt")), IsHttpError(400, "bytes from placeholders"));

  std::string many;
  for (int i = 0; i < 20'000; ++i) many += "${a0} ";
  PublishFile("many.txt", many);
  EXPECT_EQ(Get(Spring("/default/main/many.txt")).body.size(), 300'000);
}

TEST_F(SpringFilesTest, AMapWithNumbersForKeysIsNoList) {
  PublishFile("application.yml",
              "codes: {0: ok, 404: nf}\nby: {1: [a, b], 2: [c]}\nsay: ${codes[404]}\n");
  PublishFile("application-prod.yml", "codes: {0: zero}\nby: {1: [z]}\n");
  PublishFile("application-eu", "codes[0]=null\n");

  EXPECT_EQ(JsonIn(Get(Spring("-prod.json"))), R"({
      "codes": {"0": "zero", "404": "nf"}, "by": {"1": ["z"], "2": ["c"]}, "say": "nf"})"_json);
  EXPECT_EQ(Get(Spring("-prod.properties")).body,
            "codes[0]: zero\ncodes[404]: nf\nby[2][0]: c\nsay: nf\nby[1][0]: z\n");
  EXPECT_EQ(JsonIn(Get(Spring("-eu.json"))).at("codes"), R"({"0": "null", "404": "nf"})"_json);
}

TEST_F(SpringFilesTest, ImportSaysHowToKeepAProfilesPropertiesApart) {
  const auto import = [this](const std::string& place, const std::string& file) {
    const Outcome outcome = Bash(
        absl::StrCat("echo from=", file, " > ", file, "; serin import ", app(), place, " ", file));
    EXPECT_EQ(outcome.exit_code, 0) << outcome;
    return outcome.err;
  };
  const auto has_no_note = ::testing::Not(::testing::HasSubstr("apart"));
  for (const std::string& ns : {app() + "-prod", std::string("application-eu")}) {
    const std::string note = import("/dev", ns + ".properties");
    EXPECT_THAT(note, ::testing::HasSubstr("goes to " + app() + "/dev/default/application,"));
    EXPECT_THAT(note, ::testing::HasSubstr("serin namespace create " + app() + " " + ns));
    EXPECT_THAT(import("/dev/default/application", ns + ".properties"), has_no_note);

    ASSERT_EQ(Serin({"namespace", "create", app(), ns}).exit_code, 0);
    EXPECT_THAT(import("/dev/default/" + ns, ns + ".properties"), has_no_note);
    Publish("dev/default/" + ns);
  }
  EXPECT_THAT(import("/dev", "db-pool.properties"), has_no_note);
  EXPECT_THAT(import("/dev", app() + ".properties"), has_no_note);
  Publish();
  EXPECT_EQ(Get(Spring("-default.properties")).body, "from: " + app() + ".properties\n");
  EXPECT_EQ(Get(Spring("-prod.properties")).body, "from: " + app() + "-prod.properties\n");
}

}  // namespace
}  // namespace serin::test
