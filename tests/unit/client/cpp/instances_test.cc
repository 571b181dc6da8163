#include "serin/sdk/instances.h"

#include <map>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace serin::test {
namespace {

TEST(SdkInstanceListTest, PicksHealthyInstancesInProportionToTheirWeights) {
  const sdk::InstanceList list({{.port = 1, .weight = 0},
                                {.port = 2, .weight = 0.5},
                                {.port = 3, .weight = 9, .healthy = false},
                                {.port = 4, .weight = 1.5},
                                {.port = 5, .weight = 0}},
                               {}, sdk::Source::kRemote);
  std::map<int, double> picks;
  for (int i = 0; i < 40'000; ++i) ++picks[list.Pick()->port];
  // The margin is over 11 standard deviations.
  EXPECT_THAT(picks, testing::ElementsAre(testing::Pair(2, testing::DoubleNear(10'000, 1'000)),
                                          testing::Pair(4, testing::DoubleNear(30'000, 1'000))));
}

TEST(SdkInstanceListTest, PicksNothingWhenNoInstanceCanTakeTraffic) {
  EXPECT_EQ(sdk::InstanceList().Pick(), nullptr);
  EXPECT_EQ(sdk::InstanceList({{.weight = 0}, {.healthy = false}}, {}, sdk::Source::kCache).Pick(),
            nullptr);
}

TEST(SdkInstanceListTest, APickOutlivesItsList) {
  const auto pick =
      sdk::InstanceList({{.ip = "fd00::7", .port = 80}}, {}, sdk::Source::kRemote).Pick();
  EXPECT_EQ(pick->address(), "[fd00::7]:80");
}

}  // namespace
}  // namespace serin::test
