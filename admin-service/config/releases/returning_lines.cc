#include "admin-service/config/releases/returning_lines.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace serin::admin {
namespace {

std::vector<absl::string_view> TrimmedLines(absl::string_view text) {
  std::vector<absl::string_view> lines = absl::StrSplit(text, '\n');
  for (absl::string_view& line : lines) line = absl::StripAsciiWhitespace(line);
  return lines;
}

bool IsOnlyPunctuation(absl::string_view line) {
  return std::ranges::all_of(line, [](char c) { return absl::ascii_ispunct(c) || c == ' '; });
}

}  // namespace

std::vector<size_t> ReturningLines(absl::string_view withdrawn, absl::string_view restored,
                                   absl::string_view proposed) {
  // A line can be in a file many times, so it has returned once it is there more often than now.
  struct Copies {
    size_t withdrawn = 0;
    size_t restored = 0;
    size_t proposed = 0;
  };
  absl::flat_hash_map<absl::string_view, Copies> copies;
  for (const absl::string_view line : TrimmedLines(withdrawn)) {
    if (!IsOnlyPunctuation(line)) ++copies[line].withdrawn;
  }
  for (const absl::string_view line : TrimmedLines(restored)) {
    if (const auto found = copies.find(line); found != copies.end()) ++found->second.restored;
  }
  std::vector<size_t> numbers;
  size_t number = 0;
  for (const absl::string_view line : TrimmedLines(proposed)) {
    ++number;
    const auto found = copies.find(line);
    if (found == copies.end()) continue;
    Copies& count = found->second;
    ++count.proposed;
    if (count.proposed > count.restored && count.proposed <= count.withdrawn) {
      numbers.push_back(number);
    }
  }
  return numbers;
}

}  // namespace serin::admin
