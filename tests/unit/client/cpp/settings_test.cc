#include "client/cpp/settings.h"

#include <set>

#include "client/cpp/retry_schedule.h"
#include "tests/unit/client/cpp/sdk_files.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SdkSettingsTest : public SdkFilesTest {
 protected:
  absl::StatusOr<sdk::Options> Complete(sdk::Options options, const sdk::Variables& variables = {},
                                        const std::string& app_file = "",
                                        const std::string& server_file = "") {
    options.app_properties = Write("app.properties", app_file);
    options.server_properties = Write("server.properties", server_file);
    return sdk::CompleteOptions(std::move(options), variables, sdk::Log(Logger()));
  }
};

TEST_F(SdkSettingsTest, CodeThenVariablesThenTheAppsFileThenTheServers) {
  const sdk::Options options = Must(Complete(
      {.app = "code"},
      {{"SERIN_APP", "variable"}, {"SERIN_LABEL", "canary, eu"}, {"SERIN_CLUSTER", ""}},
      "\xEF\xBB\xBFserin.app=app\r\nserin.label=app\r\nserin.cluster=app \r\nserin.cache=off\r\n",
      "serin.cluster=server\nserin.data-center=server\nserin.config=a:1,b:2\n"));
  EXPECT_EQ(options.app, "code");
  EXPECT_THAT(options.labels, ElementsAre("canary", "eu"));
  EXPECT_EQ(options.cluster, "app");
  EXPECT_EQ(options.cache, false);
  EXPECT_EQ(options.data_center, "server");
  EXPECT_THAT(options.addresses, ElementsAre("a:1", "b:2"));
  EXPECT_THAT(options.namespaces, ElementsAre("application"));
  EXPECT_EQ(logged(), "");
}

TEST_F(SdkSettingsTest, AMistakeNamesItsPlace) {
  const sdk::Options good{.app = "shop", .addresses = {"a:1"}};
  const auto invalid = [](const char* text) { return FailsWith(reasons::kInvalidField, text); };
  EXPECT_THAT(Complete({.app = "shop"}), invalid("SERIN_CONFIG"));
  EXPECT_THAT(Complete({.addresses = {"a:1"}}), invalid("SERIN_APP"));
  EXPECT_THAT(Complete({.app = "shop", .addresses = {"http://a:1"}}), invalid("HOST:PORT"));
  EXPECT_THAT(Complete(good, {{"SERIN_LOAD_TIMEOUT", "soon"}}), invalid("SERIN_LOAD_TIMEOUT"));
  EXPECT_THAT(Complete(good, {{"SERIN_ACCESS_KEY", "a\nb"}}), invalid("access key"));
  EXPECT_THAT(Complete(good, {{"SERIN_NAMESPACES", "db,DB.properties"}}), invalid("twice"));
  EXPECT_THAT(Complete(good, {}, "", "serin.cache=maybe"), invalid("server.properties"));
  EXPECT_THAT(Complete(good, {}, "name=caf\xE9"),
              FailsWith(reasons::kInvalidText, "app.properties"));

  EXPECT_THAT(Complete(good, {}, "serin.lable=canary\nother=1"), IsOk());
  EXPECT_THAT(logged(), HasSubstr("\"serin.lable\""));
}

TEST(SdkRetryScheduleTest, PausesDoubleWithJitterUntilAStreamLasts) {
  using Schedule = sdk::RetrySchedule;
  Schedule schedule;
  std::set<Schedule::Duration> pauses;
  for (Schedule::Duration most = Schedule::kFirstPause; pauses.size() < 20;
       most = std::min(2 * most, Schedule::kLongestPause)) {
    const Schedule::Duration pause = schedule.PauseAfterRound(Schedule::kLastingStream / 2);
    ASSERT_GE(pause, most / 2);
    ASSERT_LE(pause, most);
    pauses.insert(pause);
  }
  EXPECT_LE(schedule.PauseAfterRound(Schedule::kLastingStream), Schedule::kFirstPause);
}

TEST(SdkRetryScheduleTest, ARefusedClientKeepsAskingEvenAfterALongOutage) {
  sdk::RetrySchedule schedule;
  for (int i = 0; i < 10; ++i) schedule.PauseAfterRound({});
  for (int i = 0; i < 10; ++i) {
    const sdk::RetrySchedule::Duration pause = schedule.PauseAfterRefusal();
    EXPECT_GE(pause, std::chrono::seconds(2));
    EXPECT_LE(pause, std::chrono::seconds(4));
  }
}

TEST(SdkRetryScheduleTest, ReplicasComeInRandomOrderWithTheOneJustLeftLast) {
  sdk::RetrySchedule schedule;
  std::set<std::vector<std::string>> rounds;
  for (int i = 0; i < 200; ++i) rounds.insert(schedule.Round({"a", "b", "c"}, "a"));
  EXPECT_THAT(rounds, ElementsAre(ElementsAre("b", "c", "a"), ElementsAre("c", "b", "a")));
}

}  // namespace
}  // namespace serin::test
