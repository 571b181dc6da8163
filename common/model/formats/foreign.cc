#include "common/model/formats/foreign.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "common/model/format.h"
#include "common/model/formats/lines.h"

namespace serin {
namespace {

struct ForeignSuffix {
  const char* suffix;
  const char* format;
  bool is_also_a_word = false;
};

constexpr auto kForeignSuffixes =
    std::to_array<ForeignSuffix>({{".toml", "TOML"},
                                  {".ini", "INI"},
                                  {".hcl", "HCL"},
                                  {".tfvars", "HCL"},
                                  {".hocon", "HOCON"},
                                  {".json5", "JSON5"},
                                  {".jsonc", "JSON with comments"},
                                  {".env", "dotenv", true},
                                  {".envrc", "a shell script", true},
                                  {".sh", "a shell script", true},
                                  {".tf", "HCL", true},
                                  {".cnf", "INI", true},
                                  {".conf", "HOCON, or a program's own format", true},
                                  {".csv", "CSV", true},
                                  {".tsv", "TSV", true},
                                  {".lua", "Lua", true},
                                  {".py", "Python", true},
                                  {".js", "JavaScript", true},
                                  {".groovy", "Groovy", true}});

const ForeignSuffix* ForeignSuffixOf(absl::string_view name) {
  const auto* const found = std::ranges::find_if(
      kForeignSuffixes,
      [name](const ForeignSuffix& one) { return absl::EndsWithIgnoreCase(name, one.suffix); });
  return found == kForeignSuffixes.end() ? nullptr : found;
}

bool IsVariableName(absl::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

// `line` has no white space at either end.
const char* FormatOfLine(absl::string_view line, bool is_first) {
  const size_t equals = line.find('=');
  const bool assigns = equals != absl::string_view::npos;
  if (absl::string_view name = line.substr(0, equals);
      assigns && absl::ConsumePrefix(&name, "export ") && IsVariableName(name)) {
    return "dotenv";
  }
  if (is_first &&
      (line == "{" || line == "[" || absl::StartsWith(line, "{\"") || absl::StartsWith(line, "[{")))
    return "JSON";
  if (is_first && line.front() == '<' && line.back() == '>' &&
      (!assigns || line.find(' ') < equals))
    return "XML";
  if (line == "---") return "YAML";
  if (assigns) return nullptr;
  if (line.front() == '[' && absl::StrContains(line, ']') && !absl::StrContains(line, "]:"))
    return "a section of INI or TOML";
  return line.back() == '{' ? "a block of HOCON or HCL" : nullptr;
}

}  // namespace

std::string ForeignFormatOfFile(absl::string_view name) {
  // The last ending may say nothing, as in application.yml.j2 or .env.local.
  for (size_t end = name.size(); end != absl::string_view::npos && end > 0;
       end = name.rfind('.', end - 1)) {
    const absl::string_view stem = name.substr(0, end);
    if (absl::EndsWithIgnoreCase(stem, ".properties")) break;
    if (const ForeignSuffix* foreign = ForeignSuffixOf(stem)) return foreign->format;
    const Format format = FormatOf(stem);
    if (format != Format::kProperties && format != Format::kText)
      return std::string(FormatName(format));
  }
  return "";
}

std::string ForeignFormatOfNamespace(absl::string_view name) {
  const ForeignSuffix* foreign = ForeignSuffixOf(name);
  return foreign == nullptr || foreign->is_also_a_word ? "" : foreign->format;
}

std::string WhyNotProperties(absl::string_view text) {
  bool is_first = true;
  bool is_continued = false;
  // The indentation of the line before, if that was a key and a colon alone.
  size_t opened_at = absl::string_view::npos;
  for (Lines lines(text); lines.Next();) {
    const absl::string_view line = absl::StripAsciiWhitespace(lines.text());
    const bool is_comment = absl::StartsWith(line, "#") || absl::StartsWith(line, "!");
    const bool continues = absl::EndsWith(line, "\\") && (is_continued || !is_comment);
    if (std::exchange(is_continued, continues) || line.empty() || is_comment) continue;
    const size_t indent = line.data() - lines.text().data();
    const bool is_nested = opened_at != absl::string_view::npos &&
                           (indent > opened_at || absl::StartsWith(line, "- "));
    const char* format = is_nested ? "YAML" : FormatOfLine(line, std::exchange(is_first, false));
    if (format != nullptr) return absl::StrCat("line ", lines.number(), " looks like ", format);
    opened_at = line.find_first_of(":= ") == line.size() - 1 && line.back() == ':'
                    ? indent
                    : absl::string_view::npos;
  }
  return "";
}

}  // namespace serin
