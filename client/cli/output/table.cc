#include "client/cli/output/table.h"

#include <algorithm>

#include "absl/strings/ascii.h"

#include "client/cli/output/printable.h"

namespace serin::cli {
namespace {

size_t CharactersIn(absl::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::vector<Line> Tabulate(const std::vector<Row>& rows) {
  constexpr size_t kWidestColumn = 64;
  constexpr size_t kGap = 2;
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      const size_t width = CharactersIn(PrintableLine(row[i]));
      if (width <= kWidestColumn) widths[i] = std::max(widths[i], width);
    }
  }
  std::vector<Line> lines;
  for (const Row& row : rows) {
    std::string& text = lines.emplace_back().text;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = PrintableLine(row[i]);
      text += cell;
      text.append(widths[i] - std::min(widths[i], CharactersIn(cell)) + kGap, ' ');
    }
    absl::StripTrailingAsciiWhitespace(&text);
  }
  return lines;
}

}  // namespace serin::cli
