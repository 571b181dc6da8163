#include "config-service/core/discovery/selection.h"

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

#include "tests/support/status_matchers.h"
#include "tests/support/text_proto.h"

namespace serin::test {
namespace {

class SelectionTest : public ::testing::Test {
 protected:
  static constexpr bool kDown = false;

  // Ports count from 1.
  void Add(const std::string& zone, double weight = 1, bool healthy = true) {
    auto instance = std::make_shared<v1::Instance>();
    instance->set_port(static_cast<int>(instances_.size()) + 1);
    instance->set_enabled(true);
    instance->set_weight(weight);
    instance->set_healthy(healthy);
    (*instance->mutable_metadata())["zone"] = zone;
    instances_.push_back(instance);
  }

  config::Selected Select(const std::string& service_text, const std::string& zone = "") const {
    const auto service = Proto<v1::Service>(service_text);
    config::Selection selection{.healthy_only = true};
    selection.labels["zone"] = zone;
    return config::Select({service, Must(registry::Selector::Parse(service.selector()))},
                          instances_, selection);
  }

  static std::vector<int> Ports(const config::Selected& selected) {
    std::vector<int> ports;
    ports.reserve(selected.picks.size());
    for (const auto& pick : selected.picks) ports.push_back(pick.instance->port());
    return ports;
  }

  std::vector<double> WeightsAt(double percent) const {
    std::vector<double> weights;
    const std::string split = absl::StrCat("split {key: 'zone' value: 'a' percent: ", percent, "}");
    for (const auto& pick : Select(split).picks) weights.push_back(pick.weight);
    return weights;
  }

  static auto About(const std::vector<double>& weights) {
    return testing::Pointwise(testing::DoubleNear(1e-6), weights);
  }

  std::vector<config::SharedInstance> instances_;
};

TEST_F(SelectionTest, AtTheThresholdTheUnhealthyAreServedDespiteTheHealthFilter) {
  Add("a");
  Add("a", 1, kDown);
  EXPECT_THAT(Ports(Select("protect_threshold: 0.49")), testing::ElementsAre(1));
  EXPECT_THAT(Ports(Select("protect_threshold: 0.5")), testing::ElementsAre(1, 2));
  EXPECT_TRUE(Select("protect_threshold: 0.5").is_protected);
}

TEST_F(SelectionTest, ASelectorGivesWayWhenNoHealthyInstanceMatches) {
  Add("a");
  Add("b");
  Add("c", 1, kDown);
  const std::string service = "selector: 'CONSUMER.label.zone = PROVIDER.label.zone'";
  EXPECT_THAT(Ports(Select(service, "b")), testing::ElementsAre(2));
  EXPECT_THAT(Ports(Select(service, "c")), testing::ElementsAre(1, 2));
}

TEST_F(SelectionTest, ASplitSetsEachSidesShareAndKeepsTheRatiosWithinIt) {
  Add("a", 5);
  Add("b", 1);
  Add("b", 4);
  EXPECT_THAT(WeightsAt(10), About({1, 1.8, 7.2}));
  EXPECT_THAT(WeightsAt(0), About({0, 2, 8}));
  EXPECT_THAT(WeightsAt(100), About({10, 0, 0}));
}

TEST_F(SelectionTest, ASplitNeverRaisesAWeightPastTheMost) {
  Add("a", 10'000);
  Add("b", 10'000);
  EXPECT_THAT(WeightsAt(80), About({10'000, 2'500}));
}

TEST_F(SelectionTest, ASplitDoesNothingWhileOneSideCannotTakeTraffic) {
  Add("a", 1, kDown);
  Add("a", 0);
  Add("b", 3);
  EXPECT_THAT(WeightsAt(100), About({0, 3}));
}

TEST_F(SelectionTest, ProtectionDoesNotGiveADeadSideItsShare) {
  Add("a", 1, kDown);
  Add("b");

  const auto selected =
      Select("protect_threshold: 0.5 split {key: 'zone' value: 'a' percent: 100}");

  ASSERT_THAT(Ports(selected), testing::ElementsAre(1, 2));
  EXPECT_EQ(selected.picks[0].weight, 1);
  EXPECT_EQ(selected.picks[1].weight, 1);
}

TEST_F(SelectionTest, ASelectorGivesWayWhenNoMatchHasAWeight) {
  Add("a", 0);
  Add("b");
  EXPECT_THAT(Ports(Select("selector: 'CONSUMER.label.zone = PROVIDER.label.zone'", "a")),
              testing::ElementsAre(1, 2));
}

}  // namespace
}  // namespace serin::test
