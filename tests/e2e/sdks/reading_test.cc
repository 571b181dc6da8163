// Every SDK reads the same values from the same releases and settings.

#include "tests/e2e/sdks/scenario.h"

namespace serin::test {
namespace {

using ::testing::HasSubstr;

using ReadingScenario = Scenario<StackTest>;
SERIN_FOR_EACH_SDK(ReadingScenario);

TEST_P(ReadingScenario, TheFirstLoadHasTypedValuesFromEachPlaceInOrder) {
  Release({{"pool", " 16 "},
           {"most", "9223372036854775807"},
           {"over", "9223372036854775808"},
           {"hex", "0x10"},
           {"octal", "010"},
           {"grouped", "1_000"},
           {"ratio", "-2.5e-1"},
           {"nan", "NaN"},
           {"suffix", "1.5f"},
           {"on", "Yes"},
           {"off", "0"},
           {"wait", "1.5s"},
           {"long", "2d3h4m"},
           {"negative", "-1s"},
           {"names", "a, b,,c "},
           {"zones", "x"},
           {"问候", "你好 🙂\n"},
           {"empty", ""}});
  CreateNamespace("db.yaml");
  const std::string yaml = "# Kept.\r\npool: 1\r\nhosts: [a, 'b,c']\r\nzones: [y, z]\r\n";
  ReleaseFile("db.yaml", yaml);

  Driver client =
      Open({{"SERIN_NAMESPACES", "application, db.yaml"}, {"pool", "2"}, {"OUTSIDE", "7"}});

  EXPECT_EQ(client.At("/source"), "remote");
  const std::map<std::string, nlohmann::json> reads = {
      {"int pool", 16},
      {"int most", INT64_MAX},
      {"int over", nullptr},
      {"int hex", nullptr},
      {"int octal", 10},
      {"int grouped", nullptr},
      {"int ratio", nullptr},
      {"int OUTSIDE", 7},
      {"int missing", nullptr},
      {"double ratio", -0.25},
      {"double nan", nullptr},
      {"double suffix", nullptr},
      {"double grouped", nullptr},
      {"bool on", true},
      {"bool off", false},
      {"bool pool", nullptr},
      {"duration wait", 1500},
      {"duration pool", 16},
      {"duration long", 183'840'000},
      {"duration negative", nullptr},
      {"list names", {"a", "b", "c"}},
      {"list hosts", nlohmann::json::array({"a", "b,c"})},
      {"list zones", nlohmann::json::array({"x"})},
      {"list empty", nlohmann::json::array()},
      {"list missing", nullptr},
      {"string 问候", "你好 🙂\n"},
      {"string empty", ""},
      {"file db.yaml", yaml},
      {"file other.yaml", nullptr}};
  for (const auto& [read, expected] : reads) EXPECT_EQ(client.Ask("get " + read), expected) << read;
  AwaitWatching(1);
  client.Close();
}

TEST_P(ReadingScenario, FilesFlattenWithTheActiveProfiles) {
  CreateNamespace("db.yaml");
  CreateNamespace("limits.json");
  ReleaseFile("application",
              "mode=base\n%cpu=80\n#---\nspring.config.activate.on-profile=prod\nmode=prod\n"
              "#---\nspring.config.activate.on-profile=!prod\nmode=other\n");
  ReleaseFile(
      "limits.json",
      R"({"rate": 1.10, "big": 1e3, "none": null, "deep": [[true], {"a": "\ud83d\ude42\/"}]})");
  ReleaseFile("db.yaml", R"(spring.profiles.group.prod: [eu]
base: &base {port: 010, country: NO}
db:
  <<: *base
  port: 5432
  nothing: ~
  text: "null"
  none: []
  hosts: [a, b, c]
---
spring.config.activate.on-profile: eu & !dev
db: {hosts: [d]}
---
spring: {config: {activate: {on-profile: "dev, default"}}}
db: {port: 1}
---
spring.config.activate.on-cloud-platform: kubernetes
cloud: yes
)");

  Driver client = Open({{"SERIN_NAMESPACES", "application,db.yaml,limits.json"},
                        {"SERIN_PROFILES", "prod"},
                        {"KUBERNETES_SERVICE_HOST", "127.0.0.1"},
                        {"KUBERNETES_SERVICE_PORT", "1"}});

  EXPECT_EQ(client.values(), (Values{{"mode", "prod"},
                                     {"%cpu", "80"},
                                     {"spring.profiles.group.prod[0]", "eu"},
                                     {"base.port", "010"},
                                     {"base.country", "NO"},
                                     {"db.port", "5432"},
                                     {"db.country", "NO"},
                                     {"db.nothing", ""},
                                     {"db.text", "null"},
                                     {"db.none", ""},
                                     {"db.hosts[0]", "d"},
                                     {"cloud", "yes"},
                                     {"rate", "1.10"},
                                     {"big", "1e3"},
                                     {"none", ""},
                                     {"deep[0][0]", "true"},
                                     {"deep[1].a", "🙂/"}}));
}

TEST_P(ReadingScenario, LocalFilesReadAsTheyWereSavedWithSettingsFromAFile) {
  WriteFile("app.properties",
            "serin.local-dir=.\nserin.namespaces=application,db.yaml\nserin.profiles=dev\n");
  WriteFile("application.properties",
            "\xEF\xBB\xBFname = caf\\u00e9 \\\r\n  东\r\npath:${HOME}\r\n#---\r\n"
            "spring.config.activate.on-profile=prod\r\npool=3");
  WriteFile("db.yaml",
            "\xEF\xBB\xBF"
            "db:\r\n  host: a");

  Driver client = Open({{"SERIN_PROFILES", "prod"}});

  EXPECT_EQ(client.At("/source"), "local");
  EXPECT_EQ(client.values(),
            (Values{{"name", "café 东"}, {"path", "${HOME}"}, {"pool", "3"}, {"db.host", "a"}}));
}

TEST_P(ReadingScenario, AWrongSettingIsNamed) {
  const Outcome outcome =
      RunProgram(DriverCommand(GetParam()), With({{"SERIN_LOAD_TIMEOUT", "soon"}}));

  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("SERIN_LOAD_TIMEOUT"));
}

}  // namespace
}  // namespace serin::test
