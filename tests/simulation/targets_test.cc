// Holds the judge to its targets: on a few runs with every test run, and in full from run.sh.

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gtest/gtest.h"

#include "tests/simulation/rollout.h"

namespace serin::simulation {
namespace {

constexpr std::array<std::pair<Scenario, const char*>, 7> kScenarios{{
    {Scenario::kStill, "A still fleet"},
    {Scenario::kDeploy, "A rolling deploy"},
    {Scenario::kAutoscaling, "Autoscaling"},
    {Scenario::kJobs, "Short jobs"},
    {Scenario::kUneven, "Uneven and idle clients"},
    {Scenario::kLateSamples, "Late and missing samples"},
    {Scenario::kAll, "All at once"},
}};

int Setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  int value = 0;
  return text != nullptr && absl::SimpleAtoi(text, &value) ? value : otherwise;
}

struct Cell {
  int size = 0;
  Change change = Change::kHarmless;
  // Without one, the runs take each in turn.
  std::optional<Scenario> scenario;
  Rule rule = Rule::kSerin;
};

class Runs {
 public:
  Runs(const Cell& cell, int count, int first_seed) : outcomes_(count) {
    const int threads = static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
    std::vector<std::jthread> workers;
    workers.reserve(threads);
    for (int first = 0; first < threads; ++first) {
      workers.emplace_back([=, this] {
        for (int i = first; i < count; i += threads) {
          World world(cell.size, cell.scenario.value_or(kScenarios.at(i % kScenarios.size()).first),
                      cell.change, first_seed + i);
          outcomes_[i] = RollOut(world, cell.rule);
        }
      });
    }
  }

  template <typename Condition>
  double Percent(const Condition& condition) const {
    return 100.0 * static_cast<double>(std::ranges::count_if(outcomes_, condition)) /
           static_cast<double>(outcomes_.size());
  }
  double promoted() const {
    return Percent([](const Outcome& one) { return !one.failed_in; });
  }
  double caught_before(size_t step) const {
    return Percent([step](const Outcome& one) { return one.failed_in && *one.failed_in < step; });
  }
  double caught_early() const {
    return Percent([](const Outcome& one) {
      return one.failed_in == 0 && one.reached <= std::max(2, one.fleet / 50);
    });
  }
  double median_seconds() const { return MedianBy(&Outcome::seconds); }
  int median_reach() const { return MedianBy(&Outcome::reached); }

 private:
  template <typename Figure>
  Figure MedianBy(Figure Outcome::* figure) const {
    std::vector<Outcome> sorted = outcomes_;
    std::ranges::sort(sorted, {}, figure);
    return sorted[sorted.size() / 2].*figure;
  }

  std::vector<Outcome> outcomes_;
};

// Prints one row for each cell, with the other rules beside Serin's if `compares`.
class Tables {
 public:
  // `slack` is in points, for when there are too few runs to show a target exactly.
  Tables(int runs, int first_seed, double slack, bool compares)
      : runs_(runs), first_seed_(first_seed), slack_(slack), compares_(compares) {}

  void Harmless(int size) const {
    for (const auto& [scenario, title] : kScenarios) {
      const Cell cell{size, Change::kHarmless, scenario};
      const Runs runs = Run(cell);
      Print(cell, title, absl::StrFormat("%.1f%% | %.0f s", runs.promoted(), runs.median_seconds()),
            [](const Runs& other) { return other.promoted(); });
      if (size < kSmallestWithTargets) continue;
      EXPECT_GE(runs.promoted(), 99 - slack_) << size << ": " << title;
      EXPECT_LE(runs.median_seconds(), 1.5 * kBake * kSteps.size()) << size << ": " << title;
    }
  }

  void Gross(int size) const {
    for (const auto& [change, title] : {std::pair(Change::kFatal, "Fatal"),
                                        std::pair(Change::kManyErrors, "Errors from 0.1% to 5%")}) {
      GrossIn({size, change, Scenario::kStill}, absl::StrCat(title, ", still fleet"));
      GrossIn({size, change}, absl::StrCat(title, ", all scenarios"));
    }
  }

  void Mild(int size) const {
    for (const auto& [change, title] : {std::pair(Change::kTwiceTheErrors, "Errors from 1% to 2%"),
                                        std::pair(Change::kSlow, "Latency doubled")}) {
      const Cell cell{size, change};
      const Runs runs = Run(cell);
      Print(cell, title,
            absl::StrFormat("%.1f%% | %.0f s", runs.caught_before(kSteps.size()),
                            runs.median_seconds()),
            [](const Runs& other) { return other.caught_before(kSteps.size()); });
      if (size < kSmallestWithTargets) continue;
      EXPECT_GE(runs.caught_before(kSteps.size()), 90 - slack_) << size << ": " << title;
    }
  }

  // A fast deploy takes the clients that have just got the change, as a fatal change would.
  void Restart(int size) const {
    const auto promoted = [&](Scenario scenario) {
      return Run({size, Change::kHarmless, scenario}).promoted();
    };
    const double with_goodbye = promoted(Scenario::kRestart);
    std::cout << absl::StrFormat("| %d | %.1f%% | %.1f%% |", size, with_goodbye,
                                 promoted(Scenario::kSilentRestart));
    for (const Change change : {Change::kFatal, Change::kQuitting}) {
      const Runs runs = Run({size, change, Scenario::kRestart});
      std::cout << absl::StrFormat(" %.1f%% | %d |", runs.caught_before(1), runs.median_reach());
      EXPECT_GE(runs.caught_before(1), 99 - slack_) << size;
    }
    std::cout << '\n' << std::flush;
    EXPECT_GE(with_goodbye, (size < kSmallestWithTargets ? 97 : 99) - slack_) << size;
  }

  // The first look after it fails it. How long a look takes is for the real processes to show.
  void Rejected(int size) const {
    const Runs runs = Run({size, Change::kRejected});
    EXPECT_EQ(
        runs.Percent([](const Outcome& one) { return one.failed_in == 0 && one.seconds == 0; }),
        100);
  }

 private:
  static constexpr int kSmallestWithTargets = 20;

  Runs Run(const Cell& cell) const { return {cell, runs_, first_seed_}; }

  void GrossIn(const Cell& cell, const std::string& title) const {
    const Runs runs = Run(cell);
    Print(cell, title,
          absl::StrFormat("%.1f%% | %.1f%% | %.0f s", runs.caught_before(1), runs.caught_early(),
                          runs.median_seconds()),
          [](const Runs& other) { return other.caught_before(1); });
    if (cell.size < kSmallestWithTargets) return;
    EXPECT_GE(runs.caught_before(1), 99 - slack_) << cell.size << ": " << title;
    EXPECT_GE(runs.caught_early(), 99 - slack_) << cell.size << ": " << title;
    EXPECT_LE(runs.median_seconds(), 6 * kInterval) << cell.size << ": " << title;
  }

  void Print(Cell cell, const std::string& title, const std::string& figures,
             double (*figure_of)(const Runs&)) const {
    std::cout << "| " << title << " | " << cell.size << " | " << figures << " |";
    for (const Rule rule : {Rule::kThreshold, Rule::kMannWhitney}) {
      cell.rule = rule;
      if (compares_) std::cout << absl::StrFormat(" %.1f%% |", figure_of(Run(cell)));
    }
    std::cout << '\n' << std::flush;
  }

  int runs_;
  int first_seed_;
  double slack_;
  bool compares_;
};

// Checks `part` for the fleets of `quick_sizes`, or in full if run.sh has set SERIN_RUNS.
void Check(void (Tables::*part)(int) const, const std::vector<int>& quick_sizes,
           const std::vector<int>& all_sizes = {6, 20, 100, 1000}) {
  const int runs = Setting("SERIN_RUNS", 0);
  const Tables tables =
      runs > 0 ? Tables(runs, Setting("SERIN_FIRST_SEED", 0), /*slack=*/0, /*compares=*/true)
               : Tables(/*runs=*/100, /*first_seed=*/0, /*slack=*/3, /*compares=*/false);
  for (const int size : runs > 0 ? all_sizes : quick_sizes) (tables.*part)(size);
}

TEST(SimulationTest, PromotesHarmlessChangesInEveryScenario) { Check(&Tables::Harmless, {20}); }

TEST(SimulationTest, CatchesGrossHarmInTheFirstStep) { Check(&Tables::Gross, {20, 100}); }

TEST(SimulationTest, CatchesMildHarmBeforeThePromotion) { Check(&Tables::Mild, {20}); }

TEST(SimulationTest, TellsARollingRestartFromHarm) {
  Check(&Tables::Restart, {6, 10}, {6, 10, 20, 100});
}

TEST(SimulationTest, FailsARejectedChangeAtTheFirstLook) { Check(&Tables::Rejected, {20}); }

}  // namespace
}  // namespace serin::simulation
