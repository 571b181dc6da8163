#pragma once

#include <string>
#include <vector>

#include "tests/e2e/workloads/workload_test.h"

namespace serin::test {

// shop:1 goes with a `pool` of 8, and shop:2 with the branch's.
class PairingTest : public WorkloadTest {
 protected:
  static inline const std::string kStart =
      "serin deploy --canary --image shop:2 --with shop/dev@gray";

  void Prepare(const std::string& pool) {
    ReleaseFirst();
    CreateBranch();
    Release({{"pool", pool}}, "@gray");
    WaitUntil("the old pods have their configuration",
              [&] { return !PoolsSeenBy("shop:1").empty(); });
  }

  std::string PoolFor(const std::string& label) const {
    return Served("labels: '" + label + "'").at("pool");
  }

  std::vector<std::string> RulesOfBranch() const {
    const auto branch =
        Must(Call<v1::Branch, v1::GetBranchRequest>("name: '" + Name("@gray") + "'"));
    std::vector<std::string> rules;
    for (const v1::Rule& rule : branch.rules()) rules.push_back(rule.ShortDebugString());
    return rules;
  }

  void ExpectEachImageSawOnlyItsOwn(const std::string& new_pool) {
    EXPECT_THAT(PoolsSeenBy("shop:1"), ::testing::ElementsAre("8"));
    EXPECT_THAT(PoolsSeenBy("shop:2"), ::testing::ElementsAre(new_pool));
  }
};

}  // namespace serin::test
