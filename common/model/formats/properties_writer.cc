#include <cstdint>
#include <iterator>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "utf8.h"

#include "common/base/quote.h"
#include "common/model/formats/properties.h"
#include "common/model/formats/properties_comments.h"

namespace serin {
namespace {

// The characters that take a backslash, besides the backslash itself.
struct Specials {
  absl::string_view anywhere;
  absl::string_view at_start;
};

constexpr Specials kKeySpecials{.anywhere = " =:", .at_start = "#!"};
constexpr Specials kValueSpecials{.at_start = " "};
constexpr Specials kJavaKeySpecials{.anywhere = " =:#!"};
constexpr Specials kJavaValueSpecials{.anywhere = "=:#!", .at_start = " "};

// Controls, line separators that editors act on, and the byte order mark that readers drop.
bool IsInvisible(uint32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 || c == 0xFEFF;
}

absl::string_view NamedEscape(uint32_t c) {
  switch (c) {
    case '\\':
      return "\\\\";
    case '\t':
      return "\\t";
    case '\n':
      return "\\n";
    case '\f':
      return "\\f";
    case '\r':
      return "\\r";
    default:
      return "";
  }
}

void WriteEscaped(absl::string_view text, const Specials& specials, std::string& out) {
  // utf8::next throws on bad bytes, which Shorten replaces.
  std::string repaired;
  if (!utf8::is_valid(text.begin(), text.end())) text = repaired = Shorten(text, text.size());

  for (const char* next = text.begin(); next != text.end();) {
    const bool special = absl::StrContains(specials.anywhere, *next) ||
                         (next == text.begin() && absl::StrContains(specials.at_start, *next));
    const uint32_t c = utf8::next(next, text.end());
    if (const absl::string_view escape = NamedEscape(c); !escape.empty()) {
      out.append(escape.data(), escape.size());
    } else if (IsInvisible(c)) {
      absl::StrAppendFormat(&out, "\\u%04X", c);
    } else {
      if (special) out += '\\';
      utf8::append(c, std::back_inserter(out));
    }
  }
}

}  // namespace

std::string WriteProperties(const Properties& properties, Escaping escaping) {
  const bool like_java = escaping == Escaping::kLikeJava;
  std::string text;
  for (const Property& property : properties.entries) {
    WritePreamble(property.preamble, text);
    WriteComment(property.comment, text);
    WriteEscaped(property.key, like_java ? kJavaKeySpecials : kKeySpecials, text);
    text += '=';
    WriteEscaped(property.value, like_java ? kJavaValueSpecials : kValueSpecials, text);
    text += '\n';
  }
  WritePreamble(properties.trailer, text);
  return text;
}

}  // namespace serin
