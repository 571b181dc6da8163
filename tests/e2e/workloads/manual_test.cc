#include "tests/support/manual.h"

#include "absl/strings/str_join.h"

#include "tests/e2e/workloads/workload_test.h"

namespace serin::test {
namespace {

using CanaryManualTest = WorkloadTest;

TEST_F(CanaryManualTest, ItsCommandsRunAsTheyAreWritten) {
  WriteFile("pod.yaml", ForThisApp(absl::StrJoin(CodeIn("docs/guides/canaries.md", "yaml"), "\n")));

  Out(absl::StrReplaceAll(ScriptThatChecks(CodeIn("docs/guides/canaries.md", "sh")),
                          {{"shop/prod", "shop/dev"}, {"--bake 5m", "--bake 1s"}}));

  EXPECT_THAT(Workload().stable().images(), ::testing::ElementsAre(app() + ":4"));
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v4", 100}}));
}

}  // namespace
}  // namespace serin::test
