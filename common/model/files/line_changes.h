#pragma once

#include <cstddef>
#include <vector>

#include "absl/strings/string_view.h"

namespace serin {

using TextLines = std::vector<absl::string_view>;

// A line number in each of two texts, from 0.
struct LinePair {
  size_t before = 0;
  size_t after = 0;
};

// The old lines from `start` up to `end` give way to the new ones.
struct Replacement {
  LinePair start;
  LinePair end;
};

// Takes O(n log n) time on any input, which a shortest diff cannot. It matches the lines that occur
// equally often in both texts, keeps the longest run of matches that are in order, and grows each
// over its equal neighbours. The result is always right, though not always the shortest.
std::vector<Replacement> FindReplacements(const TextLines& before, const TextLines& after);

}  // namespace serin
