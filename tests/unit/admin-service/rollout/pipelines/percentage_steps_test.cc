#include "admin-service/rollout/pipelines/percentage_steps.h"

#include <random>

#include "absl/strings/escaping.h"

#include "tests/support/text_proto.h"
#include "tests/unit/admin-service/rollout/pipelines/reading.h"

namespace serin::test {
namespace {

absl::StatusOr<admin::Plan> PlanOfSteps(const std::string& steps) {
  const auto source = admin::PipelineFor(Proto<v1::Steps>(steps));
  return source.ok() ? PlanOnStarting(source->text()) : source.status();
}

TEST(ShortWayTest, EachStepIsAReleaseAndAGateAndThenComesThePromotion) {
  std::vector<std::string> names;
  const admin::Plan plan = Must(PlanOfSteps("gates: ['errors', 'null'] bake { nanos: 1500 }"));
  names.reserve(plan.stages.size());
  for (const admin::PlannedStage& stage : plan.stages) names.push_back(stage.display_name);

  EXPECT_THAT(names,
              ::testing::ElementsAre("Release to 1%", "Bake at 1%", "Release to 10%", "Bake at 10%",
                                     "Release to 50%", "Bake at 50%", "Promote"));
}

TEST(ShortWayTest, WithACanaryTheStepsAreOfTrafficAndWhole) {
  const std::string canary = "canary { pods { images: 'shop:2' } header: 'x-try=1' } ";
  std::vector<std::string> names;
  const admin::Plan plan = Must(PlanOfSteps(canary + "percents: [5, 50]"));
  names.reserve(plan.stages.size());
  for (const admin::PlannedStage& stage : plan.stages) names.push_back(stage.display_name);

  EXPECT_THAT(names, ::testing::ElementsAre("Canary at 5%", "Bake at 5%", "Canary at 50%",
                                            "Bake at 50%", "Ratify"));
  EXPECT_THAT(PlanOfSteps(canary + "percents: 0.5"),
              FailsWith(reasons::kInvalidPipeline, "weight"));
}

TEST(ShortWayTest, StepsThatMakeNoSenseAreRefused) {
  for (const std::string percents : {"0", "-1", "101", "50, 10", "10, 10", "nan", "inf"}) {
    EXPECT_THAT(PlanOfSteps("percents: [" + percents + "]"),
                FailsWith(reasons::kInvalidField, "rise from above 0"));
  }
  EXPECT_THAT(PlanOfSteps("bake { seconds: -1 }"), FailsWith(reasons::kInvalidPipeline, "bake"));
  EXPECT_THAT(PlanOfSteps("gates: 'a], url: [b'"), FailsWith(reasons::kInvalidName));
}

TEST(ShortWayTest, AnyMessageReadsBackAsItWasGiven) {
  const admin::Publisher publisher({}, {}, {}, {});
  std::vector<admin::StageKind> kinds{admin::GrayReleaseKind(), admin::HealthGateKind(publisher),
                                      EchoKind("promote")};
  const auto registry = Must(admin::StageRegistry::Of(std::move(kinds)));
  const std::vector<std::string> pieces{
      "a",      " ",      "\t",     "\n",     "\r",     "\"",     "'",      "\\",
      "\\n",    "$",      "{",      "}",      "${app}", "#",      ": ",     "---",
      "null",   "\x01",   "\x1b",   "\x7f",   "\u0080", "\u0085", "\u009f", "\u00a0",
      "\u2028", "\u2029", "\uFEFF", "\uFFFD", "\uFFFE", "\uFFFF", "中",     "🙂"};
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (int i = 0; i < 2000; ++i) {
    v1::Steps steps;
    for (size_t left = random() % 8; left > 0; --left) {
      *steps.mutable_message() += pieces[random() % pieces.size()];
    }

    const auto plan = admin::ReadPlan(Must(admin::PipelineFor(steps)), registry, std::nullopt);

    ASSERT_THAT(plan, IsOk()) << absl::CEscape(steps.message());
    ASSERT_EQ(EchoIn(*plan, 6).message, steps.message());
  }
}

}  // namespace
}  // namespace serin::test
