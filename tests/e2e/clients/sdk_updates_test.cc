#include <atomic>
#include <future>

#include "tests/e2e/clients/sdk_support.h"

namespace serin::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using SdkTest = WithSdk<StackTest>;

TEST_F(SdkTest, TheFirstLoadIsDoneWhenTheConstructorReturns) {
  CreateNamespace("db.yaml");
  Release({{"timeout", "30s"}});
  Import("db:\n  hosts: [a, b]\ntimeout: 1s\n", "dev/default/db.yaml");
  Publish("dev/default/db.yaml");

  const sdk::Client config(Options({.namespaces = {"application", "DB.yaml"}}));
  EXPECT_EQ(config.source(), sdk::Source::kRemote);
  EXPECT_EQ(config.GetDuration("timeout"), std::chrono::seconds(30));
  EXPECT_THAT(*config.GetList("db.hosts"), ElementsAre("a", "b"));
  EXPECT_EQ(config.GetFile("db.yaml"), "db:\n  hosts: [a, b]\ntimeout: 1s\n");
}

TEST_F(SdkTest, ListenersHearTheirKeysInOrderAndASnapshotStaysAsItWas) {
  Release({{"db.pool", "8"}, {"db.host", "a"}, {"forced", "1"}});
  EventLog all;
  EventLog of_key;
  EventLog of_prefix;
  sdk::Client config(Options({.overrides = {{"forced", "0"}}}));
  const sdk::Snapshot first = config.snapshot();
  const sdk::Subscription one = config.OnChange(all.listener());
  const sdk::Subscription two = config.OnKey("db.pool", of_key.listener());
  const sdk::Subscription three = config.OnPrefix("db.", of_prefix.listener());

  Release({{"other", "1"}, {"forced", "2"}});
  all.WaitFor(1);
  Unset("db.host");
  Release({{"db.pool", "9"}, {"db.pool2", "1"}});

  EXPECT_THAT(all.WaitFor(2), ElementsAre("+other=1", "-db.host db.pool=8>9 +db.pool2=1"));
  EXPECT_THAT(of_key.WaitFor(1), ElementsAre("db.pool=8>9"));
  EXPECT_THAT(of_prefix.WaitFor(1), ElementsAre("-db.host db.pool=8>9 +db.pool2=1"));
  EXPECT_EQ(first.GetInt("db.pool"), 8);
}

TEST_F(SdkTest, ARejectedReleaseIsReportedAndTheLastGoodOneKept) {
  Release({{"pool", "8"}});
  const sdk::Client config(
      Options({.validator = [](const sdk::Snapshot& next) -> std::optional<std::string> {
        if (next.GetInt("pool", 0) < 1) return "the pool is empty";
        return std::nullopt;
      }}));
  AwaitListed("STATE_APPLIED", app() + "/dev");

  Release({{"pool", "0"}, {"added", "with the bad one"}});
  AwaitListed("the pool is empty", app() + "/dev");
  EXPECT_EQ(config.GetInt("pool"), 8);
  EXPECT_EQ(config.GetString("added"), std::nullopt);

  Release({{"pool", "9"}});
  AwaitValue(config, "pool", "9");
  EXPECT_EQ(config.GetString("added"), "with the bad one");
  AwaitListed("STATE_APPLIED", app() + "/dev");
}

TEST_F(SdkTest, PublishWaitsForTheValidatorsVerdict) {
  Release({{"pool", "8"}});
  std::atomic<bool> go_on = false;
  const sdk::Client config(
      Options({.validator = [&](const sdk::Snapshot& next) -> std::optional<std::string> {
        if (next.GetInt("pool") == 8) return std::nullopt;
        EXPECT_TRUE(Eventually([&] { return go_on.load(); }));
        return "the pool is empty";
      }}));
  AwaitListed("STATE_APPLIED", app() + "/dev");

  Set({{"pool", "0"}});
  Program publish({BuiltProgram("serin"), "publish", app() + "/dev", "--wait"}, AsUser());
  AwaitListed("STATE_DELIVERED", app() + "/dev");
  EXPECT_THAT(Serin({"clients", app() + "/dev"}).out, HasSubstr("delivered (pending)"));
  go_on = true;
  const Outcome outcome = publish.Wait();
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("rejected it: the pool is empty"));
}

TEST_F(SdkTest, AReadDoesNotWaitForAnUpdate) {
  Release({{"pool", "8"}});
  std::promise<void> validating;
  std::promise<void> go_on;
  const sdk::Client config(Options({.validator = [&](const sdk::Snapshot& next) {
    if (next.GetInt("pool") == 9) {
      validating.set_value();
      go_on.get_future().wait();
    }
    return std::nullopt;
  }}));
  Release({{"pool", "9"}});
  validating.get_future().wait();
  EXPECT_EQ(config.GetInt("pool"), 8);
  EXPECT_EQ(config.snapshot().GetInt("pool"), 8);
  go_on.set_value();
  AwaitValue(config, "pool", "9");
}

TEST_F(SdkTest, TheClusterFallsBackToTheDataCentreAndThenDefault) {
  CreateCluster("eu");
  Release({{"from", "default"}});
  Release({{"from", "eu"}}, "dev/eu");
  EXPECT_EQ(sdk::Client(Options({.cluster = "blue", .data_center = "eu"})).GetString("from"), "eu");
  EXPECT_EQ(sdk::Client(Options({.cluster = "blue", .data_center = "us"})).GetString("from"),
            "default");
}

TEST_F(SdkTest, ALabelledClientFollowsABranchAndComesBack) {
  Release({{"timeout", "30"}});
  const sdk::Client canary(Options({.labels = {"canary"}}));
  StartGray({{"timeout", "5"}}, "labels: 'canary'");
  AwaitValue(canary, "timeout", "5");
  EXPECT_EQ(sdk::Client(Options()).GetInt("timeout"), 30);
  Abandon();
  AwaitValue(canary, "timeout", "30");
}

TEST_F(SdkTest, ADeletedNamespaceKeepsItsLastValuesVisibly) {
  CreateNamespace("db");
  Release({{"pool", "8"}}, "dev/default/db");
  EventLog events;
  sdk::Client config(Options({.namespaces = {"db"}}));
  const sdk::Subscription listening = config.OnChange(events.listener());

  ASSERT_EQ(Serin({"namespace", "delete", app(), "db", "--force"}).exit_code, 0);
  EXPECT_THAT(events.WaitFor(1), ElementsAre(""));
  EXPECT_TRUE(config.namespaces()[0].deleted);
  EXPECT_EQ(config.GetInt("pool"), 8);

  CreateNamespace("db");
  Release({{"host", "a"}}, "dev/default/db");
  EXPECT_THAT(events.WaitFor(2), ElementsAre("", "+host=a -pool"));
  EXPECT_FALSE(config.namespaces()[0].deleted);
}

TEST_F(SdkTest, AnAppWithAnAccessKeyServesOnlyClientsThatShowIt) {
  Release({{"pool", "8"}});
  const std::string key = Serin({"key", "create", app() + "/dev"}).out;
  const sdk::Client stranger(Options());
  EXPECT_EQ(stranger.source(), sdk::Source::kNone);
  EXPECT_THAT(stranger.connection().error, HasSubstr("access key"));
  EXPECT_EQ(sdk::Client(Options({.access_key = key})).GetInt("pool"), 8);
}

TEST_F(SdkTest, AConfigServiceOfAnotherEnvironmentRefusesTheClient) {
  Release({{"pool", "8"}});
  const sdk::Client astray(Options({.environment = "prod"}));
  EXPECT_EQ(astray.source(), sdk::Source::kNone);
  EXPECT_EQ(astray.connection().refusal, sdk::Refusal::kSettings);
  EXPECT_EQ(sdk::Client(Options({.environment = "DEV"})).GetInt("pool"), 8);
}

TEST_F(SdkTest, ALenientClientDoesNotReplaceAStrictOnesLastGoodRelease) {
  CreateNamespace("db");
  Release({{"pool", "8"}});
  const sdk::Options strict =
      Options({.validator = [](const sdk::Snapshot& next) -> std::optional<std::string> {
        if (next.GetInt("pool", 0) < 1) return "the pool is empty";
        return std::nullopt;
      }});
  ASSERT_EQ(sdk::Client(strict).GetInt("pool"), 8);

  Release({{"pool", "0"}});
  ASSERT_EQ(sdk::Client(Options({.namespaces = {"application", "db"}})).GetInt("pool"), 0);
  ASSERT_EQ(sdk::Client(Options({.cache_name = "lenient"})).GetInt("pool"), 0);
  EXPECT_EQ(sdk::Client(strict).GetInt("pool"), 8);
}

TEST_F(SdkTest, TheExampleBuildsAndRunsAgainstTheInstalledLibrary) {
  const std::string prefix = scratch() / "prefix";
  const std::string build = scratch() / "example";
  for (const Arguments& step : std::vector<Arguments>{
           {"cmake", "--install", SERIN_BUILD_DIRECTORY, "--component", "sdk", "--prefix", prefix},
           {"cmake", "-G", "Ninja", "-S",
            std::string(SERIN_SOURCE_DIRECTORY) + "/client/cpp/example", "-B", build,
            "-DCMAKE_PREFIX_PATH=" + prefix,
            std::string("-DCMAKE_CXX_COMPILER=") + SERIN_EXAMPLE_COMPILER,
            std::string("-DCMAKE_CXX_FLAGS=") + SERIN_EXAMPLE_FLAGS},
           {"cmake", "--build", build}}) {
    const Outcome outcome = RunProgram(step);
    ASSERT_EQ(outcome.exit_code, 0) << outcome;
  }
  const std::string headers = RunProgram({"ninja", "-C", build, "-t", "deps"}).out;
  EXPECT_THAT(headers, HasSubstr(prefix + "/include/serin/sdk/client.h"));
  EXPECT_THAT(headers,
              ::testing::Not(::testing::ContainsRegex("/(grpc|grpcpp|glog|google|absl)/")));

  Release({{"pool", "20"}});
  AwaitReplicas();
  Program shop(
      {build + "/shop"},
      AsUser({.environment = {{"SERIN_APP", app()}, {"SERIN_CONFIG", replica().address()}}}));
  shop.WaitForOutput("pool is 20");
  Release({{"pool", "21"}});
  const Outcome outcome = shop.Wait();
  EXPECT_EQ(outcome.out, "pool is 20\npool is now 21\n");
  EXPECT_EQ(outcome.exit_code, 0) << outcome;
}

}  // namespace
}  // namespace serin::test
