#include "client/cli/output/line_diff.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "common/model/files/line_changes.h"

namespace serin::cli {
namespace {

constexpr size_t kContextLines = 3;

// Each with its line end, so that a missing last one is a difference.
TextLines SplitLines(absl::string_view text) {
  TextLines lines;
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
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
  const LinePair first = hunk.front().start;
  const LinePair last = hunk.back().end;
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
