// How long a rejected change stays out: from the first validator's refusal until the admin service
// has heard from every client that it runs the parent's release.

#include <iostream>
#include <string>
#include <vector>

#include "tests/bench/timings.h"
#include "tests/e2e/rollouts/gate_test.h"

namespace serin::test {
namespace {

constexpr int kClients = 100;
constexpr int kRuns = 20;
constexpr absl::Duration kTarget = absl::Seconds(1);

class RollbackBench : public HealthGateTest {
 protected:
  void Measure(const std::string& percents) {
    PreparePool("0");
    StartFleet(kClients);
    std::vector<absl::Duration> timings(kRuns);
    for (absl::Duration& timing : timings) timing = TimeOneRollback(percents);
    std::cout << "From the first rejection until all " << kClients
              << " clients are off the branch, with steps " << percents << "\n  "
              << Summary(timings) << "\n";
    EXPECT_LE(std::ranges::max(timings), kTarget);
  }

 private:
  absl::Duration TimeOneRollback(const std::string& percents) {
    fleet_.ForgetRejections();
    const std::string name = StartSteps("percents: [" + percents + "]");
    WaitUntil("a client rejects it", [&] { return fleet_.first_rejection_time().has_value(); });
    // No client applies the branch, so all are current only once none is meant to be on it.
    WaitUntil("all are back", [&] {
      return Must(Call<v1::ClientSummary, v1::SummarizeClientsRequest>("parent: '$ns'"))
                 .current() == kClients;
    });
    const absl::Duration timing = absl::Now() - *fleet_.first_rejection_time();
    EXPECT_THAT(ClientsOf("@gray"), ::testing::IsEmpty());
    AwaitRollback(name, "rejected it");
    return timing;
  }
};

TEST_F(RollbackBench, ATenthOfTheClientsReject) { Measure("10, 50, 100"); }

TEST_F(RollbackBench, AllClientsReject) { Measure("100"); }

}  // namespace
}  // namespace serin::test
