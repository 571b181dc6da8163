#include "admin-service/rollout/pipelines/stage_registry.h"

#include "tests/unit/admin-service/rollout/pipelines/reading.h"

namespace serin::test {
namespace {

using admin::StageRegistry;

TEST(StageRegistryTest, AStageResolvesByTypeAndOnlyThenByAlias) {
  const StageRegistry registry =
      Must(StageRegistry::Of({EchoKind("wait", {"sleep"}), EchoKind("webhook", {"call"})}));
  const auto kind_of = [&](const std::string& type, const std::string& alias) {
    return Must(registry.Find(type, alias))->type;
  };

  EXPECT_EQ(kind_of("wait", ""), "wait");
  EXPECT_EQ(kind_of("sleep", ""), "wait");
  EXPECT_EQ(kind_of("wait", "webhook"), "wait");
  EXPECT_EQ(kind_of("sleep", "webhook"), "wait");
  EXPECT_EQ(kind_of("wait", "unknown"), "wait");
  EXPECT_EQ(kind_of("notifyOps", "webhook"), "webhook");
  EXPECT_EQ(kind_of("notifyOps", "call"), "webhook");
  EXPECT_THAT(registry.Find("Wait", "other"),
              FailsWith(reasons::kInvalidPipeline,
                        R"(no stage type "Wait" or "other"; the known types are wait, webhook)"));
}

TEST(StageRegistryTest, EveryCollisionOfNamesIsRefusedInEitherOrderAndNamesBothKinds) {
  struct Collision {
    admin::StageKind first;
    admin::StageKind second;
    std::string message;
  };
  for (const auto& [first, second, message] : std::vector<Collision>{
           {EchoKind("a"), EchoKind("a"), "a and a both go by the name a"},
           {EchoKind("a"), EchoKind("b", {"a"}), "a and b both go by the name a"},
           {EchoKind("a", {"b"}), EchoKind("b"), "a and b both go by the name b"},
           {EchoKind("a", {"x"}), EchoKind("b", {"y", "x"}), "a and b both go by the name x"}}) {
    EXPECT_EQ(StageRegistry::Of({first, second}).status().message(), "the stage kinds " + message);
    EXPECT_EQ(StageRegistry::Of({second, EchoKind("c"), first}).status().message(),
              "the stage kinds " + message);
  }
}

}  // namespace
}  // namespace serin::test
