// The Spring Boot starter against the real services. Its own tests have the rules of binding.

#include "absl/strings/match.h"

#include "tests/e2e/sdks/scenario.h"
#include "tests/e2e/sdks/spring_app.h"

namespace serin::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class StarterTest : public WithClientProcesses<StackTest>,
                    public ::testing::WithParamInterface<int> {
 protected:
  static nlohmann::json HealthOf(SpringApp& app) {
    const nlohmann::json health = nlohmann::json::parse(app.Get("/actuator/health"));
    EXPECT_EQ(health.at("status"), "UP") << "Serin must never fail a probe";
    return health.at("components").at("serin");
  }
};
INSTANTIATE_TEST_SUITE_P(Boot, StarterTest, ::testing::Values(3, 4),
                         ::testing::PrintToStringParamName());

TEST_P(StarterTest, ItAppliesRejectsReportsAndSaysGoodbye) {
  PreparePool("16");
  SpringApp shop(GetParam(), With({{"SERIN_CLIENT_ID", "web-1"}}));
  shop.program().WaitForOutput("started with pool=8");
  EXPECT_EQ(HealthOf(shop).at("status"), "UP");

  EXPECT_THAT(Attempt("serin set shop/dev pool=0; serin publish shop/dev --wait").err,
              HasSubstr("pool: must be greater than or equal to 1"));
  EXPECT_EQ(shop.Get("/pool"), "8");
  EXPECT_THAT(HealthOf(shop).dump(), AllOf(HasSubstr("UNKNOWN"), HasSubstr("must be greater")));
  Out("serin set shop/dev pool=9; serin publish shop/dev --wait");
  EXPECT_EQ(shop.Get("/pool"), "9");
  shop.program().WaitForOutput("applied [pool] pool=9");

  // One in four of the requests that count is the application's fault.
  shop.Load("cart,pool,broken,forbidden,actuator/health,actuator/health");
  AwaitVerdict(StartOneStep("clientIds: [web-1]", "bake: 1h"), [](const v1::Verdict& verdict) {
    const auto measured = MeasuredOnBranch(verdict);
    return measured.contains(v1::SIGNAL_ERRORS) &&
           std::abs(measured.at(v1::SIGNAL_ERRORS) - 0.25) < 0.02 &&
           measured.at(v1::SIGNAL_LATENCY) > 0.04;
  });

  shop.Terminate();
  AwaitWatching(0);
  EXPECT_THAT(Out("serin clients shop/dev --all"), HasSubstr("(stopped "));
}

TEST_P(StarterTest, AnApplicationWithoutAWebServerStarts) {
  Release({{"pool", "8"}});

  const Outcome outcome =
      SpringApp(GetParam(), With({{"SPRING_MAIN_WEB_APPLICATION_TYPE", "none"}})).program().Wait();

  EXPECT_EQ(outcome.exit_code, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr("started with pool=8"));
}

using StartingTest = WithClientProcesses<StackTest>;

TEST_F(StartingTest, ABadReleaseOrAnOutageLeavesItTheCachedValues) {
  Release({{"pool", "8"}});
  SpringApp(3, With({{"SERIN_ENV", "dev"}})).AwaitReady();
  Release({{"pool", "abc"}});

  SpringApp restarted(3, With({{"SERIN_ENV", "dev"}}));
  EXPECT_EQ(restarted.Get("/pool"), "8");
  AwaitListed("pool does not bind to int", app() + "/dev");

  Unset("pool");
  Release({{"other", "1"}});
  EXPECT_EQ(SpringApp(3, With({{"SERIN_ENV", "dev"}})).Get("/pool"), "8") << "a key is missing";
  Release({{"pool", "9"}, {"logging.level.shop", "loud"}});
  EXPECT_EQ(SpringApp(3, With({{"SERIN_ENV", "dev"}})).Get("/pool"), "8");

  SpringApp cut_off(3, With({{"SERIN_ENV", "dev"}, {"SERIN_CONFIG", DeadAddress()}}));
  EXPECT_EQ(cut_off.Get("/pool"), "8");

  // Spring has chosen its beans by this key before the release can be checked.
  Release({{"crash", "true"}});
  const Outcome mixed = SpringApp(3, With({{"SERIN_ENV", "dev"}})).program().Wait();
  EXPECT_EQ(mixed.exit_code, 1);
  EXPECT_THAT(mixed.out, HasSubstr("Spring had already used its crash"));
}

TEST_F(StartingTest, WithNothingGoodItDoesNotStartAndSaysWhy) {
  Release({{"pool", "abc"}});

  const Outcome outcome = SpringApp(3, With()).program().Wait();

  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("no earlier one is cached: pool does not bind to int"),
                                 Not(HasSubstr("started with"))));
}

TEST_F(StartingTest, AFailedStartSaysNoGoodbyeAndCachesNothing) {
  Release({{"pool", "8"}, {"crash", "true"}});

  EXPECT_EQ(SpringApp(3, With()).program().Wait().exit_code, 1);

  EXPECT_TRUE(
      Eventually([&] { return absl::StrContains(Out("serin clients shop/dev --all"), "(left "); }));
  EXPECT_EQ(Out("find . -name '*.cache'"), "");
}

}  // namespace
}  // namespace serin::test
