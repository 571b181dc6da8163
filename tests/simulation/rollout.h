#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "tests/simulation/world.h"

namespace serin::simulation {

inline constexpr std::array kSteps{1.0, 10.0, 50.0};
inline constexpr double kBake = 300;

enum class Rule : uint8_t { kSerin, kThreshold, kMannWhitney };

struct Outcome {
  // The index of the step that failed. kSteps.size() is the watch after the promotion.
  std::optional<size_t> failed_in;
  // Until it failed or was promoted.
  double seconds = 0;
  int reached = 0;
  std::string why;
  // The live clients at the start.
  int fleet = 0;
};

// Takes the world's change through the default steps.
Outcome RollOut(World& world, Rule rule);

}  // namespace serin::simulation
