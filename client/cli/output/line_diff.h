#pragma once

#include <vector>

#include "absl/strings/string_view.h"

#include "client/cli/output/output.h"

namespace serin::cli {

// The hunks of a unified diff, with three lines of context.
//
// Takes O(n log n) time on any input, which a shortest diff cannot. It matches the lines that occur
// equally often in both texts, keeps the longest run of matches that are in order, and grows each
// over its equal neighbours. The result is always right, though not always the shortest.
std::vector<Line> LineDiff(absl::string_view before, absl::string_view after);

}  // namespace serin::cli
