#include "admin-service/workloads/routers/virtual_service.h"

#include <algorithm>
#include <random>

#include "admin-service/workloads/binding_store.h"
#include "admin-service/workloads/spec/edits.h"
#include "tests/support/status_matchers.h"

namespace serin::admin::workloads {
namespace {

using test::FailsWith;
using test::Must;

// A workload with a canary, whose route has this path on a host that all share.
struct Sharer {
  Sharer(const std::string& id, const std::string& path) {
    v1::Binding binding = DefaultBinding();
    binding.set_name("apps/" + id + "/envs/prod");
    binding.set_namespace_("prod");
    desired = Must(
        NewDesiredState(Must(ResourceName::Parse(binding.name() + "/workloads/" + id)), binding));
    AddCanaryVersion("", desired);
    route.set_gateway("public");
    route.set_host("example.com");
    route.set_path(path);
    route.set_virtual_service("shared");
  }

  absl::StatusOr<Json> Join(const Json& live, const Split& split = {}) const {
    return WithEntry(desired, route, split, 80, live);
  }

  DesiredState desired;
  Route route;
};

TEST(SharedRoutesTest, InAnyOrderOfChangesEachKeepsItsSplitAndNoneHidesAnother) {
  const std::vector<Sharer> sharers{
      {"site", "/"}, {"shop", "/shop"}, {"cart", "/shop/cart"}, {"blog", "/blog"}};
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  std::map<const Sharer*, Split> splits;
  Json live;
  for (int i = 0; i < 500; ++i) {
    const Sharer& changed = sharers[random() % sharers.size()];
    if (random() % 4 == 0) {
      live = WithoutEntry(changed.desired, changed.route, live);
      splits.erase(&changed);
    } else {
      splits[&changed] = {static_cast<int>(random() % 5) * 25, random() % 2 == 0 ? "" : "x-try=1"};
      live = Must(changed.Join(live, splits[&changed]));
    }

    ASSERT_EQ(live.is_null(), splits.empty());
    for (const auto& [sharer, split] : splits) {
      const Traffic traffic = TrafficIn(sharer->desired, sharer->route, live);
      ASSERT_EQ(traffic.WeightOf(1), split.weight) << live;
      ASSERT_EQ(traffic.WeightOf(0), 100 - split.weight) << live;
      ASSERT_EQ(traffic.header, split.header) << live;
      ASSERT_EQ(traffic.shadowed_by, "") << live;
      ASSERT_EQ(Must(sharer->Join(live, split)), live);
    }
  }
}

// The header route of `/` takes requests for `/shop` too, unless it comes later.
TEST(SharedRoutesTest, ANewRouteGoesAheadOfABroaderOnesHeaderRoute) {
  const Json site = Must(Sharer("site", "/").Join({}, {.weight = 10, .header = "x-try=1"}));
  const Json both = Must(Sharer("shop", "/shop").Join(site));

  std::vector<std::string> names;
  for (const Json& entry : both.at("spec").at("http")) names.push_back(entry.at("name"));
  EXPECT_THAT(names, ::testing::ElementsAre("shop", "site.canary", "site"));
}

TEST(SharedRoutesTest, APathOrAHostThatIsAnothersIsRefused) {
  const Json live = Must(Sharer("shop", "/shop").Join({}));
  EXPECT_THAT(Sharer("rival", "/shop").Join(live),
              FailsWith(reasons::kClusterRefused, "elsewhere already"));

  Sharer stranger("stranger", "/other");
  stranger.route.set_host("example.org");
  EXPECT_THAT(stranger.Join(live), FailsWith(reasons::kClusterRefused, "example.org"));
}

}  // namespace
}  // namespace serin::admin::workloads
