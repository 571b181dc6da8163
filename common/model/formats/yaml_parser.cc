#include "common/model/formats/yaml_parser.h"

#include <new>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

#include "common/model/formats/lines.h"

namespace serin {
namespace {

// Points out white space that looks right and is not, on a refused line or the one above it.
std::string YamlHint(absl::string_view text, size_t refused_line) {
  for (Lines lines(text); lines.Next() && lines.number() <= refused_line;) {
    if (lines.number() + 1 < refused_line) continue;
    const absl::string_view line = lines.text();
    if (absl::StrContains(line.substr(0, line.find_first_not_of(" \t")), '\t')) {
      return absl::StrCat("; line ", lines.number(),
                          " is indented with a tab, and YAML needs spaces");
    }
    if (const std::string invisible = NameOfInvisible(line); !invisible.empty()) {
      return absl::StrCat("; line ", lines.number(), " has ", invisible);
    }
  }
  return "";
}

}  // namespace

YamlParser::YamlParser(absl::string_view text) : text_(text) {
  if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
  yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
  yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(text.data()),
                               text.size());
}

YamlParser::~YamlParser() {
  yaml_token_delete(&token_);
  yaml_event_delete(&event_);
  yaml_parser_delete(&parser_);
}

absl::StatusOr<const yaml_token_t*> YamlParser::NextToken() {
  yaml_token_delete(&token_);
  if (yaml_parser_scan(&parser_, &token_) == 0) return Problem();
  return &token_;
}

absl::StatusOr<const yaml_event_t*> YamlParser::NextEvent() {
  yaml_event_delete(&event_);
  if (yaml_parser_parse(&parser_, &event_) == 0) return Problem();
  return &event_;
}

absl::Status YamlParser::Problem() const {
  if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
  if (parser_.error == YAML_READER_ERROR) {
    const size_t offset = parser_.problem_offset;
    return SyntaxError(Format::kYaml, PositionAt(text_, offset),
                       absl::StrCat(parser_.problem, ": ", NameOfCharacter(text_.substr(offset))));
  }
  const Position position = PositionOf(parser_.problem_mark);
  const absl::string_view rest = text_.substr(OffsetAt(text_, position));
  std::string problem = parser_.problem;
  if (absl::StrContains(problem, "cannot start any token") && !absl::StartsWith(rest, "\t")) {
    return SyntaxError(
        Format::kYaml, position,
        absl::StrCat("put quotes around a value that starts with ", NameOfCharacter(rest)));
  }
  // libyaml cannot work out a block's indentation from a first line that goes on with a tab.
  if (absl::StartsWith(rest, "\t") && position.column > 1 &&
      absl::StrContains(absl::NullSafeStringView(parser_.context), "block scalar")) {
    return SyntaxError(Format::kYaml, position,
                       "a tab follows the indentation of a block of text; if the text starts with "
                       "that tab, give the number of spaces that indent it, as in |2");
  }
  if (parser_.context != nullptr) {
    absl::StrAppend(&problem, " ", parser_.context);
    if (parser_.context_mark.index != parser_.problem_mark.index) {
      absl::StrAppend(&problem, " that starts at ", PositionOf(parser_.context_mark).str());
    }
  }
  return SyntaxError(Format::kYaml, position, problem + YamlHint(text_, position.line));
}

}  // namespace serin
