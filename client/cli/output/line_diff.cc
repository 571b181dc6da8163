#include "client/cli/output/line_diff.h"

#include <algorithm>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace serin::cli {
namespace {

constexpr size_t kContextLines = 3;

// Each with its line end, so that a missing last one is a difference.
using TextLines = std::vector<absl::string_view>;

// A line number in each text, from 0.
struct Position {
  size_t before = 0;
  size_t after = 0;
};

// The old lines from `start` up to `end` give way to the new ones.
struct Replacement {
  Position start;
  Position end;
};

TextLines SplitLines(absl::string_view text) {
  TextLines lines;
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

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
std::vector<Position> MatchLines(const Replacement& range, const TextLines& before,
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
  std::vector<Position> matches;
  for (size_t i = range.start.before; i < range.end.before; ++i) {
    Copies& line = copies[before[i]];
    if (line.in_before == line.in_after.size()) {
      matches.push_back({i, line.in_after[line.matched++]});
    }
  }
  return matches;
}

// The longest subsequence that is in the order of `after` too, by patience sorting.
std::vector<Position> LongestInOrder(const std::vector<Position>& matches) {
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
  std::vector<Position> longest(tails.size());
  size_t match = tails.empty() ? 0 : tails.back();
  for (size_t i = longest.size(); i > 0; --i, match = previous[match]) {
    longest[i - 1] = matches[match];
  }
  return longest;
}

std::vector<Replacement> FindReplacements(const TextLines& before, const TextLines& after) {
  const Replacement whole = Trimmed({.end = {before.size(), after.size()}}, before, after);
  std::vector<Position> anchors = LongestInOrder(MatchLines(whole, before, after));
  anchors.push_back(whole.end);
  std::vector<Replacement> replacements;
  Position next = whole.start;
  for (const Position& anchor : anchors) {
    const Replacement gap = Trimmed({next, anchor}, before, after);
    if (gap.start.before < gap.end.before || gap.start.after < gap.end.after) {
      replacements.push_back(gap);
    }
    next = {anchor.before + 1, anchor.after + 1};
  }
  return replacements;
}

std::string HunkRange(size_t start, size_t end) {
  return absl::StrCat(start == end ? start : start + 1, ",", end - start);
}

void AppendHunk(std::span<const Replacement> hunk, const TextLines& before, const TextLines& after,
                std::vector<Line>& diff) {
  const auto append = [&diff](absl::string_view sign, Colour colour, const TextLines& lines,
                              size_t from, size_t to) {
    for (size_t i = from; i < to; ++i) {
      absl::string_view line = lines[i];
      const bool ended = absl::ConsumeSuffix(&line, "\n");
      diff.push_back({absl::StrCat(sign, line), colour});
      if (!ended) diff.push_back({"\\ No newline at end of file"});
    }
  };
  const Position first = hunk.front().start;
  const Position last = hunk.back().end;
  const size_t lead = std::min(kContextLines, first.before);
  const size_t trail = std::min(kContextLines, before.size() - last.before);
  diff.push_back({absl::StrCat("@@ -", HunkRange(first.before - lead, last.before + trail), " +",
                               HunkRange(first.after - lead, last.after + trail), " @@"),
                  Colour::kCyan});
  size_t shown = first.before - lead;
  for (const auto& [start, end] : hunk) {
    append(" ", Colour::kPlain, before, shown, start.before);
    append("-", Colour::kRed, before, start.before, end.before);
    append("+", Colour::kGreen, after, start.after, end.after);
    shown = end.before;
  }
  append(" ", Colour::kPlain, before, shown, shown + trail);
}

}  // namespace

std::vector<Line> LineDiff(absl::string_view before, absl::string_view after) {
  const TextLines old_lines = SplitLines(before);
  const TextLines new_lines = SplitLines(after);
  const std::vector<Replacement> all = FindReplacements(old_lines, new_lines);
  std::vector<Line> diff;
  size_t first = 0;
  for (size_t i = 1; i <= all.size(); ++i) {
    if (i < all.size() && all[i].start.before - all[i - 1].end.before <= 2 * kContextLines)
      continue;
    AppendHunk(std::span(all).subspan(first, i - first), old_lines, new_lines, diff);
    first = i;
  }
  return diff;
}

}  // namespace serin::cli
