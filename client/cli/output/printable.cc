#include "client/cli/output/printable.h"

#include <iterator>

#include "absl/strings/str_format.h"
#include "utf8.h"

#include "common/base/quote.h"

namespace serin::cli {
namespace {

bool SteersTheTerminal(char32_t c) {
  const bool control = (c < 0x20 && c != '\t') || (c >= 0x7F && c <= 0x9F);
  const bool reorders = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  return control || reorders;
}

std::string EscapeControls(absl::string_view text, bool keep_line_ends) {
  const std::string valid = Shorten(text, text.size());
  std::string printable;
  printable.reserve(valid.size());
  for (auto next = valid.begin(); next != valid.end();) {
    const char32_t c = utf8::unchecked::next(next);
    const bool line_end = c == '\n' || (c == '\r' && next != valid.end() && *next == '\n');
    if (!SteersTheTerminal(c) || (keep_line_ends && line_end)) {
      utf8::unchecked::append(c, std::back_inserter(printable));
    } else if (c == '\n' || c == '\r') {
      printable += c == '\n' ? "\\n" : "\\r";
    } else {
      absl::StrAppendFormat(&printable, "\\u%04x", static_cast<unsigned>(c));
    }
  }
  return printable;
}

}  // namespace

std::string PrintableLine(absl::string_view text) {
  return EscapeControls(text, /*keep_line_ends=*/false);
}

std::string PrintableText(absl::string_view text) {
  return EscapeControls(text, /*keep_line_ends=*/true);
}

}  // namespace serin::cli
