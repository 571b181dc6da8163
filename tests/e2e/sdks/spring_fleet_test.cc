// Ten Spring Boot processes guard a rollout, with no gate, no Prometheus and no code of their own.

#include <list>

#include "absl/strings/match.h"

#include "tests/e2e/sdks/scenario.h"
#include "tests/e2e/sdks/spring_app.h"

namespace serin::test {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

class SpringFleetTest : public WithClientProcesses<StackTest> {
 protected:
  static constexpr int kPods = 10;

  // Starts them side by side, each with a new name and no cache, as Kubernetes would.
  void AddPods(int count) {
    for (int i = 0; i < count; ++i)
      pods_.emplace_back(3, With({{"SERIN_CLIENT_ID", absl::StrCat("web-", ++started_)}}));
    for (auto pod = std::prev(pods_.end(), count); pod != pods_.end(); ++pod) pod->Load("cart");
  }

  // A stop soon after getting a change counts against it, even with a goodbye, so those pods stay.
  void ReplacePodsWith(const std::string& pool, int count) {
    AddPods(count);
    for (int i = 0; i < count; ++i) {
      auto old =
          std::ranges::find_if(pods_, [&](SpringApp& pod) { return pod.Get("/pool") == pool; });
      if (old == pods_.end()) old = pods_.begin();
      old->Terminate();
      pods_.erase(old);
    }
  }

  // Returns the rollout's name.
  std::string PublishGradually(const std::string& pool, const std::string& options) {
    Set({{"pool", pool}});
    Out("serin publish shop/dev --gradual " + options);
    return ForThisApp(Json("serin rollout show shop/dev --json").at("name"));
  }

  v1::Rollout AwaitSlowEnd(const std::string& name) const {
    v1::Rollout rollout;
    const auto has_ended = [&] {
      rollout = Must(Call<v1::Rollout, v1::GetRolloutRequest>("name: '" + name + "'"));
      return rollout.has_end_time();
    };
    EXPECT_TRUE(serin::WaitUntil(has_ended, 3 * kPatience)) << rollout.DebugString();
    AwaitReplicas();
    AwaitWatching(kPods);
    return rollout;
  }

  std::vector<std::string> Pools() {
    std::vector<std::string> pools;
    pools.reserve(pods_.size());
    for (SpringApp& pod : pods_) pools.push_back(pod.Get("/pool"));
    return pools;
  }

  int CountThatLogged(const std::string& text) {
    return static_cast<int>(std::ranges::count_if(
        pods_, [&](SpringApp& pod) { return absl::StrContains(pod.program().out(), text); }));
  }

 private:
  std::list<SpringApp> pods_;
  int started_ = 0;
};

TEST_F(SpringFleetTest, BadChangesAreRolledBackAndAGoodOneOutlastsARollingRestart) {
  Release({{"pool", "8"}});
  AddPods(kPods / 2);
  AddPods(kPods / 2);
  AwaitWatching(kPods);

  const v1::Rollout rejected = AwaitSlowEnd(PublishGradually("abc", "--bake 1h"));
  EXPECT_EQ(rejected.status(), v1::Rollout::STATUS_TERMINAL);
  EXPECT_THAT(VerdictOf(rejected).suspects().at(0).client().reason(),
              HasSubstr("pool does not bind to int"));
  EXPECT_EQ(CountThatLogged("applied [pool]"), 0);

  const v1::Rollout failing = AwaitSlowEnd(PublishGradually("1", "--bake 1h"));
  EXPECT_EQ(failing.status(), v1::Rollout::STATUS_TERMINAL);
  EXPECT_THAT(failing.message(), HasSubstr("errors rose from 0% to "));
  EXPECT_LE(CountThatLogged("applied [pool] pool=1\n"), 2);
  EXPECT_THAT(Pools(), Each("8"));

  // Pods are replaced for as long as the rollout runs.
  const std::string good = PublishGradually("16", "--steps 10,50 --bake 15s");
  const auto is_running = [this] {
    return !Json("serin rollout show shop/dev --json").contains("endTime");
  };
  for (int replaced = 0; is_running(); replaced += 2) {
    ASSERT_LT(replaced, 6 * kPods) << Out("serin rollout show shop/dev");
    ReplacePodsWith("8", 2);
  }
  const v1::Rollout promoted = AwaitSlowEnd(good);
  EXPECT_EQ(promoted.status(), v1::Rollout::STATUS_SUCCEEDED) << promoted.message();
  EXPECT_THAT(Pools(), Each("16"));
}

}  // namespace
}  // namespace serin::test
