#include "tests/e2e/workloads/workload_test.h"

namespace serin::test {
namespace {

using ConsoleTest = WorkloadTest;

TEST_F(ConsoleTest, ABrowserRetractsOneCanaryAndRatifiesAnother) {
  ReleaseFirst();
  Program browser({SERIN_CONSOLE_TESTS, "workloads.spec.ts", "--reporter=list"},
                  AsUser({.environment = {{"SERIN_CONSOLE_APP", app()}}}));

  const Outcome outcome = browser.Wait(5 * kPatience);

  EXPECT_EQ(outcome.exit_code, 0) << outcome;
  EXPECT_EQ(SharesIn(), (Shares{{"subset-v1", 100}}));
}

}  // namespace
}  // namespace serin::test
