// Rollouts to Nacos's clients, judged by the metrics that a real Prometheus scrapes from each.

#include <algorithm>

#include "tests/compat/nacos/scenario.h"
#include "tests/e2e/rollouts/gate_test.h"
#include "tests/e2e/rollouts/prometheus.h"

namespace serin::test {
namespace {

class NacosRolloutTest : public WithHealthGates<NacosStackTest> {
 protected:
  // Each exports an `error_ratio` of 0.5 while it has a pool of 1. Returns their exporters' URLs.
  std::vector<std::string> StartPods(int count) {
    std::vector<std::string> urls;
    for (int i = 0; i < count; ++i) {
      NacosDriver& pod = *pods_.emplace_back(&StartDriver(NacosSdk::kGo));
      EXPECT_EQ(pod.Do("get", Config()), "pool=4\n");
      pod.Do("listen", Config());
      urls.push_back(pod.Do("export", Config()));
    }
    AwaitWatching(count);
    return urls;
  }

  int64_t PodsThatHeard(const std::string& text) const {
    return std::ranges::count_if(pods_, [&](NacosDriver* pod) {
      return std::ranges::count(pod->Heard(kApplication), text) > 0;
    });
  }

  std::vector<NacosDriver*> pods_;
};

TEST_F(NacosRolloutTest, AGoodChangeIsPromotedAndErrorsRollABadOneBack) {
  PrepareBranch({{"pool", "4"}}, {{"pool", "8"}});
  NacosStackTest::AwaitReplicas();
  const Prometheus prometheus(scratch(), StartPods(4));
  CreateGateEndpoint(prometheus.url());
  Must(TryCreateGate("errors", R"(
    kind: KIND_PROMETHEUS query: 'error_ratio{instance=~"${on_branch}:.*"}'
    max: 0.05 interval { seconds: 1 })"));

  AwaitPass(StartSteps("percents: [0.01, 100] bake { seconds: 2 } gates: 'errors'"));

  EXPECT_EQ(Resolved().at("pool"), "8");
  for (NacosDriver* pod : pods_) pod->Await(kApplication, "pool=8\n");

  CreateBranch();
  Release({{"pool", "1"}}, "@gray");
  AwaitRollback(StartSteps("percents: [0.01, 100] bake { seconds: 3600 } gates: 'errors'"),
                "gate errors: 0.5 is above 0.05");

  EXPECT_EQ(PodsThatHeard("pool=1\n"), 1);
  for (NacosDriver* pod : pods_) {
    pod->Await(kApplication, "pool=8\n");
    EXPECT_THAT(pod->complaints(), ::testing::IsEmpty());
  }
}

}  // namespace
}  // namespace serin::test
