#include "common/model/files/line_changes.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"

namespace serin {
namespace {

// Narrows `range` to leave out the equal lines at both of its ends.
Replacement Trimmed(Replacement range, const TextLines& before, const TextLines& after) {
  auto& [start, end] = range;
  const auto both_have_lines = [&range] {
    return range.start.before < range.end.before && range.start.after < range.end.after;
  };
  while (both_have_lines() && before[start.before] == after[start.after]) {
    start = {start.before + 1, start.after + 1};
  }
  while (both_have_lines() && before[end.before - 1] == after[end.after - 1]) {
    end = {end.before - 1, end.after - 1};
  }
  return range;
}

// Pairs the first copy of a line with the first, the second with the second, and so on, for the
// lines that `range` has equally often on both sides. In the order of `before`.
std::vector<LinePair> MatchLines(const Replacement& range, const TextLines& before,
                                 const TextLines& after) {
  struct Copies {
    std::vector<size_t> in_after;
    size_t in_before = 0;
    size_t matched = 0;
  };
  absl::flat_hash_map<absl::string_view, Copies> copies;
  for (size_t i = range.start.after; i < range.end.after; ++i) {
    copies[after[i]].in_after.push_back(i);
  }
  for (size_t i = range.start.before; i < range.end.before; ++i) ++copies[before[i]].in_before;
  std::vector<LinePair> matches;
  for (size_t i = range.start.before; i < range.end.before; ++i) {
    Copies& line = copies[before[i]];
    if (line.in_before == line.in_after.size()) {
      matches.push_back({i, line.in_after[line.matched++]});
    }
  }
  return matches;
}

// The longest subsequence that is in the order of `after` too, by patience sorting.
std::vector<LinePair> LongestInOrder(const std::vector<LinePair>& matches) {
  std::vector<size_t> tails;
  std::vector<size_t> previous(matches.size());
  for (size_t i = 0; i < matches.size(); ++i) {
    const auto pile = std::ranges::partition_point(
        tails, [&](size_t tail) { return matches[tail].after < matches[i].after; });
    if (pile != tails.begin()) previous[i] = *(pile - 1);
    if (pile == tails.end()) {
      tails.push_back(i);
    } else {
      *pile = i;
    }
  }
  std::vector<LinePair> longest(tails.size());
  size_t match = tails.empty() ? 0 : tails.back();
  for (size_t i = longest.size(); i > 0; --i, match = previous[match]) {
    longest[i - 1] = matches[match];
  }
  return longest;
}

}  // namespace

std::vector<Replacement> FindReplacements(const TextLines& before, const TextLines& after) {
  const Replacement whole = Trimmed({.end = {before.size(), after.size()}}, before, after);
  std::vector<LinePair> anchors = LongestInOrder(MatchLines(whole, before, after));
  anchors.push_back(whole.end);
  std::vector<Replacement> replacements;
  LinePair next = whole.start;
  for (const LinePair& anchor : anchors) {
    const Replacement gap = Trimmed({next, anchor}, before, after);
    if (gap.start.before < gap.end.before || gap.start.after < gap.end.after) {
      replacements.push_back(gap);
    }
    next = {anchor.before + 1, anchor.after + 1};
  }
  return replacements;
}

}  // namespace serin
