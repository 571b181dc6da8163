#include "common/model/formats/diagnostics.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "utf8.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/formats/lines.h"
#include "common/model/limits.h"

namespace serin {
namespace {

// Empty for a character that shows as what it is.
absl::string_view KindOfInvisible(uint32_t c) {
  if (c == '\t') return "a tab";
  if (c == 0xA0 || c == 0x202F) return "a no-break space";
  if (c == 0xFEFF) return "a byte order mark";
  if (c == 0xAD) return "a soft hyphen";
  if (c < 0x20 || (c >= 0x7F && c <= 0x9F)) return "a control character";
  if (c == 0x2028 || c == 0x2029) return "a line separator";
  if (c == 0x3000 || (c >= 0x2000 && c <= 0x200A)) return "a wide or narrow space";
  const bool has_no_width =
      (c >= 0x200B && c <= 0x200F) || (c >= 0x202A && c <= 0x202E) || (c >= 0x2060 && c <= 0x2069);
  return has_no_width ? "a character of no width" : "";
}

}  // namespace

std::string Position::str() const { return absl::StrCat("line ", line, ", column ", column); }

Position PositionAt(absl::string_view text, size_t offset) {
  Lines lines(text.substr(0, offset));
  while (lines.Next()) {
    if (!lines.ending().empty()) continue;
    const auto starts_a_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    const size_t characters = std::ranges::count_if(lines.text(), starts_a_character);
    return {.line = lines.number(), .column = characters + 1};
  }
  return {.line = lines.number() + 1};
}

size_t OffsetAt(absl::string_view text, const Position& position) {
  Lines lines(text);
  while (lines.number() < position.line) {
    if (!lines.Next()) return text.size();
  }
  size_t offset = lines.text().data() - text.data();
  for (size_t column = 1; column < position.column && offset < text.size(); ++column) {
    for (++offset; offset < text.size() && (text[offset] & 0xC0) == 0x80;) ++offset;
  }
  return offset;
}

std::string NameOfCharacter(absl::string_view text) {
  if (text.empty() || absl::ascii_isalnum(text[0]) || absl::StrContains(" \r\n", text[0]))
    return "";
  const std::string valid = Shorten(text, 4);
  const char* end = valid.data();
  const uint32_t c = utf8::next(end, valid.data() + valid.size());
  const absl::string_view kind = KindOfInvisible(c);
  const std::string shown =
      kind.empty() ? Quote(valid.substr(0, end - valid.data())) : std::string(kind);
  return c < 0x7F && kind.empty() ? shown : absl::StrFormat("U+%04X (%s)", c, shown);
}

std::string NameOfInvisible(absl::string_view text) {
  const char* const end = utf8::find_invalid(text.begin(), text.end());
  for (const char* next = text.begin(); next != end;) {
    const absl::string_view rest = text.substr(next - text.begin());
    const uint32_t c = utf8::next(next, end);
    if (c != '\n' && c != '\r' && c != '\t' && !KindOfInvisible(c).empty())
      return NameOfCharacter(rest);
  }
  return "";
}

absl::Status SyntaxError(Format format, const Position& position, absl::string_view problem) {
  return Error(reasons::kSyntaxError, position.str(), ": not valid ", FormatName(format), ": ",
               problem);
}

absl::Status NestedTooDeep(const Position& position) {
  return Error(reasons::kLimitExceeded, position.str(), ": nested too deep: the limit is ",
               limits::kNestingDepth, " levels");
}

void Warnings::Add(absl::FunctionRef<std::string()> message) {
  constexpr size_t kMostKept = 20;
  if (kept_.size() < kMostKept) {
    kept_.push_back(message());
  } else {
    ++left_out_;
  }
}

std::vector<std::string> Warnings::Finish() && {
  if (left_out_ > 0) kept_.push_back(absl::StrCat("and ", left_out_, " more like these"));
  return std::move(kept_);
}

}  // namespace serin
