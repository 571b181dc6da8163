// Steps over a fleet of SDK clients.

#include <set>

#include "tests/e2e/rollouts/gate_test.h"

namespace serin::test {
namespace {

using ::testing::IsEmpty;
using ::testing::IsSubsetOf;
using ::testing::Not;
using ::testing::SizeIs;

using ShortWayTest = HealthGateTest;

TEST_F(ShortWayTest, ARejectedValueIsOfferedOnlyToTheFirstStepOfAHundredClients) {
  PreparePool("0");
  StartFleet(100);

  const std::string name = StartSteps("percents: [10, 50, 100] bake { seconds: 1 }");

  const v1::Verdict verdict = AwaitRollback(name, "on the branch rejected it");
  AwaitWatching(100);
  EXPECT_THAT(ClientsOf("@gray"), IsEmpty());
  fleet_.AwaitPool("8");
  EXPECT_EQ(DraftValues("@gray").at("pool"), "0");

  const std::set<std::string> offered = fleet_.Offered("0");
  std::set<std::string> blamed;
  for (const v1::Verdict::Suspect& suspect : verdict.suspects()) {
    if (suspect.trouble() != v1::Verdict::Suspect::TROUBLE_REJECTED) continue;
    blamed.insert(suspect.client().id());
    EXPECT_EQ(suspect.client().reason(), SdkFleet::kReason);
  }
  EXPECT_THAT(blamed, Not(IsEmpty()));
  EXPECT_THAT(blamed, IsSubsetOf(offered));

  EXPECT_LE(offered.size(), 10);
  EXPECT_EQ(verdict.off_branch().clients(), 90);
}

TEST_F(ShortWayTest, AGoodValueReachesAHundredClientsStepByStepAndIsPromoted) {
  PreparePool("16");

  StartFleet(100);

  const std::string name = StartSteps("bake { seconds: 1 }");
  AwaitPass(name);
  AwaitWatching(100);
  fleet_.AwaitPool("16");
  EXPECT_THAT(fleet_.Offered("16"), SizeIs(100));
  EXPECT_EQ(Served("id: 'newcomer'"), (Values{{"pool", "16"}}));

  std::vector<size_t> passed_with;
  for (const v1::RolloutEvent& event : EventsOf(name)) {
    const v1::Verdict& verdict = event.verdict();
    if (verdict.outcome() != v1::Verdict::OUTCOME_PASSED || event.from_watch()) continue;
    passed_with.push_back(verdict.on_branch().clients());
    EXPECT_EQ(verdict.on_branch().reporting(), verdict.on_branch().clients());
    EXPECT_EQ(verdict.on_branch().clients() + verdict.off_branch().clients(), 100);
    EXPECT_EQ(verdict.baked().seconds(), 1);
  }
  EXPECT_THAT(passed_with, ::testing::ElementsAre(1, 10, 50));
}

TEST_F(ShortWayTest, OneRejectionTakesTheChangeFromThoseThatAppliedIt) {
  PreparePool("16");
  StartFleet(3);
  const std::string name = StartSteps("percents: 100 bake { seconds: 3600 }");
  fleet_.AwaitPool("16");

  fleet_.Add(Options({.client_id = "small", .validator = [](const sdk::Snapshot& next) {
                        return next.GetInt("pool", 0) > 8 ? std::optional<std::string>("too big")
                                                          : std::nullopt;
                      }}));

  const v1::Verdict verdict = AwaitRollback(name, "1 of 4 clients on the branch rejected it");
  EXPECT_EQ(verdict.suspects().at(0).client().id(), "small");
  EXPECT_EQ(verdict.suspects().at(0).client().reason(), "too big");
  fleet_.AwaitPool("8");
}

TEST_F(ShortWayTest, AStepKeepsItsShareAsClientsArrive) {
  PreparePool("16");
  StartFleet(10);
  const std::string name = StartOneStep("percent: 30", "bake: 1h");
  AwaitVerdict(name, [](const v1::Verdict& one) { return one.on_branch().clients() == 3; });

  for (int i = 1; i <= 31; ++i) fleet_.Add(Options({.client_id = absl::StrCat("new-", i)}));

  WaitUntil("13 of the 41 have it", [&] {
    return std::ranges::count_if(fleet_.clients(), [](const auto& one) {
             return one.second.GetInt("pool", 0) == 16;
           }) == 13;
  });
  Must(Try<v1::AbortRolloutRequest>("name: '" + name + "'"));
}

}  // namespace
}  // namespace serin::test
