#include "tests/e2e/rollouts/rollout_test.h"

namespace serin::test {
namespace {

TEST_F(RolloutTest, ALoneClientIsPinnedAndAGoodValueIsPromoted) {
  PrepareBranch({{"pool", "8"}}, {{"pool", "16"}});
  const sdk::Client client(Options({.client_id = "web-1"}));
  AwaitListed("web-1", app() + "/dev");

  const v1::Rollout rollout = AwaitEnd(StartSteps("percents: [0.01, 100] bake { seconds: 1 }"));

  EXPECT_EQ(rollout.status(), v1::Rollout::STATUS_SUCCEEDED) << rollout.DebugString();
  EXPECT_EQ(rollout.stages(1).verdict().on_branch().clients(), 1);
  EXPECT_EQ(Served("id: 'another'"), (Values{{"pool", "16"}}));
}

}  // namespace
}  // namespace serin::test
