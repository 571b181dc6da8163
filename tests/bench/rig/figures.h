#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"

#include "tests/bench/rig/machine.h"

// What is measured, and the tables of it that are printed at the end.
namespace serin::test {

enum class Unit : uint8_t { kSeconds, kPerSecond, kBytes };

// The runs of one measurement.
class Figure {
 public:
  Figure() = default;
  explicit Figure(Unit unit) : unit_(unit) {}
  Figure(Unit unit, double value) : unit_(unit), values_{value} {}

  void Add(double value) { values_.push_back(value); }
  // Both add a run of `work`, and note whether the load's core was the limit. Rate's returns
  // its operations a second.
  void Time(absl::FunctionRef<void()> work);
  void Rate(absl::FunctionRef<double()> work);
  // Adds what `servers` spend on each of the operations that `work` does and counts.
  void Cost(const Processes& servers, absl::FunctionRef<double()> work);

  double median() const;
  // "94,000/s (11 µs)"
  std::string Text() const;

 private:
  absl::Duration Run(absl::FunctionRef<void()> work);

  Unit unit_ = Unit::kSeconds;
  std::vector<double> values_;
  std::vector<double> cpu_seconds_;
  int runs_limited_by_load_ = 0;
};

struct Target {
  std::optional<double> at_least;
  std::optional<double> at_most;
};

// Each adds a row to its table, which says so if the ratio misses its target.
void ReportComparison(const std::string& work, const Figure& serin, const std::string& peer_name,
                      const Figure& peer, Target target);
void ReportGrowth(const std::string& work, const Figure& usual, const Figure& tenfold,
                  Target target);

}  // namespace serin::test
