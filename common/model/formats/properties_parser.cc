#include <array>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "utf8.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/formats/diagnostics.h"
#include "common/model/formats/lines.h"
#include "common/model/formats/properties.h"
#include "common/model/formats/properties_comments.h"
#include "common/model/limits.h"

namespace serin {
namespace {

// Repeated keys add nothing to a namespace's size, but each takes time to read.
constexpr size_t kMostRepeatedKeys = 5 * limits::kNamespaceKeys;

absl::Status AtLine(size_t line, const absl::Status& status) {
  return status.ok() ? status : Prefixed(absl::StrCat("line ", line), status);
}

// Whether `line` ends in a backslash that is not itself escaped.
bool IsContinued(absl::string_view line) {
  const size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
  return backslashes % 2 == 1;
}

// What one line adds to its entry.
absl::string_view ContentOf(absl::string_view line) {
  line = SkipBlanks(line);
  if (IsContinued(line)) line.remove_suffix(1);
  return line;
}

// Java starts afresh after a line that is only a backslash. At the very end of the text it reads
// one as an empty key instead, unless CRLF follows.
bool IsIdleContinuation(const Lines& lines) {
  return SkipBlanks(lines.text()) == "\\" && (!lines.is_last() || lines.ending() == "\r\n");
}

// Consumes a \uXXXX from the start of `text`, if one is there.
std::optional<uint16_t> ConsumeCodeUnit(absl::string_view& text) {
  constexpr size_t kDigits = 4;
  absl::string_view digits = text;
  if (!absl::ConsumePrefix(&digits, "\\u") || digits.size() < kDigits) return std::nullopt;
  uint16_t unit = 0;
  const char* end = digits.data() + kDigits;
  if (std::from_chars(digits.data(), end, unit, 16).ptr != end) return std::nullopt;
  text = digits.substr(kDigits);
  return unit;
}

// Consumes one \uXXXX, or the two of a surrogate pair, and appends the character to `out`.
absl::Status ConsumeUnicodeEscape(absl::string_view& text, std::string& out) {
  const auto is_high = [](uint16_t unit) { return (unit & 0xFC00) == 0xD800; };
  const auto is_low = [](uint16_t unit) { return (unit & 0xFC00) == 0xDC00; };
  const absl::string_view escape = text.substr(0, 6);
  const std::optional<uint16_t> first = ConsumeCodeUnit(text);
  if (!first) {
    return Error(reasons::kSyntaxError, "\\u must be followed by four hex digits, not ",
                 Quote(escape.substr(2)), "; write a backslash as \\\\");
  }
  const uint16_t second = is_high(*first) ? ConsumeCodeUnit(text).value_or(0) : 0;
  if (is_low(*first) || (is_high(*first) && !is_low(second))) {
    return Error(reasons::kSyntaxError, escape,
                 " is half of a surrogate pair, and the other half is missing");
  }
  const std::array<uint16_t, 2> units{*first, second};
  utf8::utf16to8(units.begin(), units.begin() + (is_high(*first) ? 2 : 1), std::back_inserter(out));
  return absl::OkStatus();
}

char Unescaped(char letter) {
  switch (letter) {
    case 't':
      return '\t';
    case 'n':
      return '\n';
    case 'f':
      return '\f';
    case 'r':
      return '\r';
    default:
      return letter;
  }
}

// One key and its value as written, with continuation lines joined.
class LogicalLine {
 public:
  // Starts at the current line, and leaves `lines` at the last one that it takes.
  explicit LogicalLine(Lines& lines) : start_(lines) {
    do {
      absl::StrAppend(&text_, ContentOf(lines.text()));
    } while (IsContinued(lines.text()) && lines.Next());

    constexpr absl::string_view kKeyEnds = "=: \t\f";
    while (key_size_ < text_.size() && !absl::StrContains(kKeyEnds, text_[key_size_])) {
      key_size_ += text_[key_size_] == '\\' ? 2 : 1;
    }
  }

  size_t number() const { return start_.number(); }

  absl::StatusOr<std::string> Key() const {
    return Unescape(absl::string_view(text_).substr(0, key_size_));
  }

  absl::StatusOr<std::string> Value() const {
    absl::string_view rest = SkipBlanks(absl::string_view(text_).substr(key_size_));
    if (absl::ConsumePrefix(&rest, "=") || absl::ConsumePrefix(&rest, ":")) rest = SkipBlanks(rest);
    return Unescape(rest);
  }

 private:
  // `part` lies within `text_`. It never ends in a lone backslash, which would have continued it.
  absl::StatusOr<std::string> Unescape(absl::string_view part) const {
    std::string out;
    for (size_t plain = part.find('\\'); plain != absl::string_view::npos;
         plain = part.find('\\')) {
      out.append(part.data(), plain);
      part.remove_prefix(plain);
      if (part[1] != 'u') {
        out += Unescaped(part[1]);
        part.remove_prefix(2);
        continue;
      }
      const size_t offset = part.data() - text_.data();
      const absl::Status status = ConsumeUnicodeEscape(part, out);
      if (!status.ok()) return AtLine(NumberAt(offset), status);
    }
    out.append(part.data(), part.size());
    return out;
  }

  // The line that `text_[offset]` came from.
  size_t NumberAt(size_t offset) const {
    Lines lines = start_;
    size_t joined = ContentOf(lines.text()).size();
    while (joined <= offset && lines.Next()) joined += ContentOf(lines.text()).size();
    return lines.number();
  }

  Lines start_;
  std::string text_;
  size_t key_size_ = 0;
};

// Gathers entries and comments in file order, and holds them to a namespace's limits.
class PropertiesBuilder {
 public:
  absl::Status AddSkippedLine(const Lines& line) {
    if (absl::StrContains(line.text(), '\0')) {
      return AtLine(line.number(), Error(reasons::kSyntaxError, "a comment cannot hold NUL"));
    }
    pending_.AddLine(line.text());
    return AtLine(line.number(), CheckSize());
  }

  absl::Status AddEntry(const LogicalLine& line) {
    ASSIGN_OR_RETURN(const std::string key, line.Key());
    RETURN_IF_ERROR(AtLine(line.number(), limits::CheckKeySize(key)));
    if (absl::StrContains(key, '\0')) {
      return AtLine(line.number(), Error(reasons::kSyntaxError, "a key cannot hold NUL"));
    }
    ASSIGN_OR_RETURN(std::string value, line.Value());

    const auto [place, is_new] = index_of_.try_emplace(key, entries_.size());
    if (is_new) entries_.push_back({.property = {.key = key}});
    Entry& entry = entries_[place->second];
    if (!is_new) {
      RETURN_IF_ERROR(AtLine(line.number(),
                             limits::CheckCount("repeated keys", ++repeats_, kMostRepeatedKeys)));
      bytes_ -= entry.size();
      warnings_.Add([&] {
        return absl::StrCat("line ", line.number(), ": key ", Quote(key), " is also on line ",
                            entry.line, "; the last value wins");
      });
    }
    entry.property.value = std::move(value);
    entry.line = line.number();
    entry.above.Append(std::exchange(pending_, {}));
    bytes_ += entry.size();
    return AtLine(line.number(), CheckSize());
  }

  absl::StatusOr<ParsedProperties> Finish() && {
    Properties properties{.trailer = std::move(pending_).AsTrailer()};
    RETURN_IF_ERROR(
        limits::CheckNamespaceSize(entries_.size(), bytes_ + properties.trailer.size()));
    for (Entry& entry : entries_) {
      std::move(entry.above).MoveInto(entry.property);
      properties.entries.push_back(std::move(entry.property));
    }
    return ParsedProperties{std::move(properties), std::move(warnings_).Finish()};
  }

 private:
  struct Entry {
    size_t size() const { return property.key.size() + property.value.size() + above.size(); }

    Property property;
    CommentBlock above;
    size_t line = 0;
  };

  absl::Status CheckSize() const {
    return limits::CheckNamespaceSize(entries_.size(), bytes_ + pending_.size());
  }

  std::vector<Entry> entries_;
  absl::flat_hash_map<std::string, size_t> index_of_;
  size_t bytes_ = 0;  // Of `entries_`.
  size_t repeats_ = 0;
  CommentBlock pending_;
  Warnings warnings_;
};

}  // namespace

absl::StatusOr<ParsedProperties> ParseProperties(absl::string_view text, size_t lines_before) {
  RETURN_IF_ERROR(limits::CheckLength("the text", text, limits::kMessageBytes));
  PropertiesBuilder builder;
  for (Lines lines(text, lines_before); lines.Next();) {
    if (IsCommentOrBlank(lines.text())) {
      RETURN_IF_ERROR(builder.AddSkippedLine(lines));
    } else if (!IsIdleContinuation(lines)) {
      RETURN_IF_ERROR(builder.AddEntry(LogicalLine(lines)));
    }
  }
  return std::move(builder).Finish();
}

}  // namespace serin
