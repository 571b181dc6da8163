// Ten Spring Boot processes guard a rollout, with no gate, no Prometheus and no code of their own.

#include <list>
#include <regex>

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

  // As a rolling restart does.
  void ReplaceOldest(int count) {
    AddPods(count);
    for (int i = 0; i < count; ++i) {
      pods_.front().Terminate();
      pods_.pop_front();
    }
  }

  // As the kubelet restarts a container: under the same name.
  SpringApp& Restart(const std::string& id) {
    const auto pod = std::next(pods_.begin(), std::stoi(id.substr(id.find('-') + 1)) - 1);
    pod->Terminate();
    return *pods_.emplace(pods_.erase(pod), 3, With({{"SERIN_CLIENT_ID", id}}));
  }

  // Returns the rollout's name.
  std::string PublishGradually(const Values& values, const std::string& options) {
    Set(values);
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
    AwaitWatching(static_cast<int>(pods_.size()));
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

  const v1::Rollout rejected = AwaitSlowEnd(PublishGradually({{"pool", "abc"}}, "--bake 1h"));
  EXPECT_EQ(rejected.status(), v1::Rollout::STATUS_TERMINAL);
  EXPECT_THAT(VerdictOf(rejected).suspects().at(0).client().reason(),
              HasSubstr("pool does not bind to int"));
  EXPECT_EQ(CountThatLogged("applied [pool]"), 0);

  const v1::Rollout failing = AwaitSlowEnd(PublishGradually({{"pool", "1"}}, "--bake 1h"));
  EXPECT_EQ(failing.status(), v1::Rollout::STATUS_TERMINAL);
  EXPECT_THAT(failing.message(), HasSubstr("errors rose from 0% to "));
  EXPECT_LE(CountThatLogged("applied [pool] pool=1\n"), 2);
  EXPECT_THAT(Pools(), Each("8"));

  // Every pod is replaced, and that goes on for as long as the rollout runs.
  const std::string good = PublishGradually({{"pool", "16"}}, "--steps 10,50 --bake 15s");
  const auto is_running = [this] {
    return !Json("serin rollout show shop/dev --json").contains("endTime");
  };
  for (int replaced = 0; replaced < kPods || is_running(); replaced += 2) {
    ASSERT_LT(replaced, 6 * kPods) << Out("serin rollout show shop/dev");
    ReplaceOldest(2);
  }
  const v1::Rollout promoted = AwaitSlowEnd(good);
  EXPECT_EQ(promoted.status(), v1::Rollout::STATUS_SUCCEEDED) << promoted.message();
  EXPECT_THAT(Pools(), Each("16"));
}

TEST_F(SpringFleetTest, AChangeThatTakesARestartWaitsForAPodToStartWithIt) {
  Release({{"pool", "8"}});
  AddPods(2);
  AwaitWatching(2);

  const std::string name = PublishGradually({{"greeting", "hi"}}, "--steps 10 --bake 1s");
  std::string shown;
  WaitUntil("the step waits", [&] {
    shown = Out("serin rollout show shop/dev");
    return absl::StrContains(shown, "no client has started with it");
  });
  std::smatch pod;
  ASSERT_TRUE(
      std::regex_search(shown, pod, std::regex(R"((web-\d) .* needs a restart for \$\{greeting)")))
      << shown;
  EXPECT_THAT(Out("serin clients shop/dev"), HasSubstr("needs restart: ${greeting:hello}"));

  // A release beneath the branch does not pass the change as tried.
  Unset("greeting");
  Set({{"other", "1"}});
  Out("serin publish shop/dev --wait");
  EXPECT_THAT(Out("serin clients shop/dev"), HasSubstr("needs restart: ${greeting:hello}"));

  SpringApp& restarted = Restart(pod[1]);

  const v1::Rollout promoted = AwaitSlowEnd(name);
  EXPECT_EQ(promoted.status(), v1::Rollout::STATUS_SUCCEEDED) << promoted.message();
  EXPECT_EQ(restarted.Get("/greeting"), "hi");
  Set({{"greeting", "hey"}});
  EXPECT_THAT(Notes("serin publish shop/dev --wait"),
              HasSubstr("it takes a restart on 2 of the clients"));
}

}  // namespace
}  // namespace serin::test
