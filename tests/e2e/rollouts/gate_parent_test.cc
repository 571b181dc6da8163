// Changes to the parent while a step bakes.

#include "common/model/api/time.h"
#include "tests/e2e/rollouts/gate_test.h"

namespace serin::test {
namespace {

class GateParentTest : public HealthGateTest {
 protected:
  // Waits for the event that says so.
  v1::Verdict AwaitRestart(const std::string& name, int release) const {
    const std::string news = absl::StrCat("at release ", release, " now, so the bake starts again");
    v1::Verdict verdict;
    WaitUntil(news, [&] {
      return std::ranges::any_of(EventsOf(name), [&](const v1::RolloutEvent& event) {
        verdict = event.verdict();
        return absl::StrContains(event.message(), news);
      });
    });
    return verdict;
  }
};

TEST_F(GateParentTest, APublishOrARollbackRestartsTheBake) {
  PreparePool("16");
  StartFleet(1);
  const std::string name = StartOneStep("percent: 100", "bake: 1h");
  const auto has_baked = [](const v1::Verdict& one) { return one.baked().seconds() >= 1; };

  AwaitVerdict(name, has_baked);
  Release({{"timeout", "5"}});
  EXPECT_EQ(rpc::FromProto(AwaitRestart(name, 2).baked()), absl::ZeroDuration());
  AwaitValue(fleet_.clients().at("web-1"), "timeout", "5");

  AwaitVerdict(name, has_baked);
  Rollback();
  EXPECT_EQ(rpc::FromProto(AwaitRestart(name, 3).baked()), absl::ZeroDuration());

  Must(Try<v1::AbortRolloutRequest>("name: '" + name + "'"));
}

TEST_F(GateParentTest, PublishesDoNotPutOffTheTimeout) {
  PreparePool("16");
  const std::string name = StartOneStep("percent: 100", "holdTimeout: 3s");
  AwaitHold(name, "no live client");

  int publishes = 0;
  AwaitRollout(name, "it gives up", [&](const v1::Rollout& run) {
    Release({{"count", absl::StrCat(++publishes)}});
    return run.has_end_time();
  });

  AwaitRollback(name, "inconclusive for 3s");
}

TEST_F(GateParentTest, ARejectionWhileItWaitsForApprovalRollsItBack) {
  PreparePool("16");
  fleet_.Add(Options({.client_id = "web", .validator = [](const sdk::Snapshot& next) {
                        const bool fits = next.GetInt("pool", 0) <= next.GetInt("limit", 100);
                        return fits ? std::nullopt : std::optional<std::string>("over the limit");
                      }}));
  AwaitWatching(1);
  const std::string name = StartPipeline(
      "stages: [{type: gray, percent: 100}, {type: healthGate, bake: 0.2}, type: approval,"
      " type: promote]");
  AwaitRollout(name, "it asks", [](const auto& run) { return run.stages(2).awaits_judgment(); });
  Release({{"limit", "10"}});

  const v1::Verdict verdict =
      AwaitRollback(name, "the watch failed it: 1 of 1 client on the branch rejected it");
  EXPECT_EQ(verdict.suspects(0).client().id(), "web");
}

}  // namespace
}  // namespace serin::test
