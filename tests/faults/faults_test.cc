#include <cstdlib>
#include <iostream>

#include "absl/time/clock.h"
#include "gmock/gmock.h"

#include "tests/faults/campaign.h"
#include "tests/faults/checker.h"

namespace serin::faults {
namespace {

uint64_t NumberIn(const char* variable, uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : std::stoull(text);
}

void PrintFigures(const Campaign& campaign, Crowd& crowd, const History& history) {
  std::map<std::string, int64_t> figures;
  for (const auto& [kind, count] : campaign.tally()) figures["fault: " + kind] = count;
  for (const Writer& writer : crowd.writers()) {
    figures["writes acknowledged"] += writer.writes();
    figures["writes sent again after their answer"] += writer.repeats();
    figures["rollouts promoted"] += writer.promoted_rollouts();
    figures["rollouts undone"] += writer.undone_rollouts();
  }
  for (const auto& [name, client] : history.clients) {
    figures["views seen by " + name.substr(0, name.find('-')) + " clients"] +=
        std::ssize(client.sights);
  }
  figures["clients compared at rest"] = std::ssize(history.rests);
  figures["longest time to converge at a rest, ms"] =
      absl::ToInt64Milliseconds(campaign.longest_convergence());
  figures["reads during outages"] = std::ssize(history.outage_reads);
  figures["writes refused for want of a right"] = std::ssize(history.trespasses);
  for (const auto& [name, figure] : figures) std::cout << name << ": " << figure << '\n';
}

// By default, each kind of fault once.
TEST(FaultsTest, EveryGuaranteeHolds) {
  const uint64_t seed = NumberIn("SERIN_FAULT_SEED", 1);
  std::cout << "seed: " << seed << '\n';
  Site site;
  Recorder recorder;
  recorder.With([&](History& history) { history.configured_hosts = site.configured_hosts(); });
  Crowd crowd(site, recorder, seed);
  Campaign campaign(site, crowd, recorder, seed);

  EXPECT_NO_THROW(campaign.Run(NumberIn("SERIN_FAULTS", campaign.kinds())));

  recorder.With([&](const History& history) {
    PrintFigures(campaign, crowd, history);
    EXPECT_THAT(Check(history), testing::IsEmpty());
  });
  if (HasFailure()) std::cout << site.Logs();
}

}  // namespace
}  // namespace serin::faults
