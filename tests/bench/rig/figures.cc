#include "tests/bench/rig/figures.h"

#include <algorithm>
#include <array>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "gtest/gtest.h"

namespace serin::test {
namespace {

double MedianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

// In three digits, with the largest of `units` that leaves one before the point.
std::string Scaled(double value, const std::vector<const char*>& units) {
  size_t step = 0;
  for (; value >= 999.5 && step + 1 < units.size(); ++step) value /= 1000;
  return absl::StrFormat("%.3g%s", value, units[step]);
}

std::string SecondsText(double seconds) {
  return Scaled(seconds * 1e9, {" ns", " µs", " ms", " s"});
}

class Tables : public ::testing::Environment {
 public:
  void TearDown() override {
    if (!comparisons.empty())
      std::cout << "\n| Work | Serin | Peer | Ratio | Target |\n| --- | --- | --- | --- | --- |\n"
                << comparisons;
    if (!growth.empty())
      std::cout
          << "\n| Work | Usual | Ten times | Ratio | Bound |\n| --- | --- | --- | --- | --- |\n"
          << growth;
  }

  std::string comparisons;
  std::string growth;
};

Tables* const kTables = static_cast<Tables*>(::testing::AddGlobalTestEnvironment(new Tables));

std::string RowOf(const std::string& work, const std::string& first, const std::string& second,
                  double ratio, Target target) {
  const bool is_met =
      ratio >= target.at_least.value_or(ratio) && ratio <= target.at_most.value_or(ratio);
  std::string row = absl::StrFormat("| %s | %s | %s | %.2f | %s %g%s |\n", work, first, second,
                                    ratio, target.at_least ? "≥" : "≤",
                                    target.at_least.value_or(target.at_most.value_or(0)),
                                    is_met ? "" : ", **missed**");
  std::cout << row << std::flush;
  return row;
}

}  // namespace

absl::Duration Figure::Run(absl::FunctionRef<void()> work) {
  // Idle time is counted too coarsely for less.
  constexpr absl::Duration kShortestToJudge = absl::Milliseconds(100);
  const std::array idle{IdleTime(Core::kServers), IdleTime(Core::kLoad)};
  const absl::Time start = absl::Now();
  work();
  const absl::Duration time = absl::Now() - start;
  if (time >= kShortestToJudge &&
      IdleTime(Core::kLoad) - idle[1] < IdleTime(Core::kServers) - idle[0] - time / 20)
    ++runs_limited_by_load_;
  return time;
}

void Figure::Time(absl::FunctionRef<void()> work) { Add(absl::ToDoubleSeconds(Run(work))); }

void Figure::Rate(absl::FunctionRef<double()> work) {
  Run([&] { Add(work()); });
}

void Figure::Cost(const Processes& servers, absl::FunctionRef<double()> work) {
  const absl::Duration before = servers.CpuTime();
  const double operations = work();
  cpu_seconds_.push_back(absl::ToDoubleSeconds(servers.CpuTime() - before) / operations);
}

double Figure::median() const { return MedianOf(values_); }

std::string Figure::Text() const {
  std::string text = SecondsText(median());
  if (unit_ == Unit::kPerSecond) text = Scaled(median(), {"/s", "k/s", "M/s"});
  if (unit_ == Unit::kBytes) text = Scaled(median(), {" B", " KB", " MB", " GB"});
  if (cpu_seconds_.empty()) return text;
  const bool is_limited = 2 * runs_limited_by_load_ > std::ssize(values_);
  return absl::StrCat(text, " (", SecondsText(MedianOf(cpu_seconds_)),
                      is_limited ? "; the load was the limit)" : ")");
}

void ReportComparison(const std::string& work, const Figure& serin, const std::string& peer_name,
                      const Figure& peer, Target target) {
  kTables->comparisons += RowOf(work, serin.Text(), peer_name + ": " + peer.Text(),
                                serin.median() / peer.median(), target);
}

void ReportGrowth(const std::string& work, const Figure& usual, const Figure& tenfold,
                  Target target) {
  kTables->growth +=
      RowOf(work, usual.Text(), tenfold.Text(), tenfold.median() / usual.median(), target);
}

}  // namespace serin::test
