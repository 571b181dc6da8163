#include "common/model/files/writer.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "utf8.h"

#include "common/base/quote.h"
#include "common/model/files/scalars.h"

// NOLINTBEGIN(misc-no-recursion): as deep as a tree, which CheckSyntax bounds.
namespace serin {
namespace {

// Those that YAML takes for line breaks, or does not allow as they are.
bool NeedsEscape(uint32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || c == 0x2028 || c == 0x2029 || c == 0xFEFF ||
         c == 0xFFFE || c == 0xFFFF;
}

// `allowed` are characters that need none where the text is going.
bool HasEscapes(absl::string_view text, absl::string_view allowed = "") {
  if (!utf8::is_valid(text.begin(), text.end())) return true;
  for (const char* next = text.begin(); next != text.end();) {
    const bool is_allowed = absl::StrContains(allowed, *next);
    if (NeedsEscape(utf8::next(next, text.end())) && !is_allowed) return true;
  }
  return false;
}

// The same in YAML and in JSON.
std::string DoubleQuoted(absl::string_view raw) {
  constexpr absl::string_view kNamed = "\"\\\n\r\t";
  constexpr absl::string_view kNames = "\"\\nrt";
  const std::string text = Shorten(raw, raw.size());
  std::string quoted = "\"";
  for (auto next = text.begin(); next != text.end();) {
    const auto begin = next;
    const uint32_t c = utf8::next(next, text.end());
    if (const size_t named = kNamed.find(*begin); named != absl::string_view::npos) {
      absl::StrAppend(&quoted, "\\", kNames.substr(named, 1));
    } else if (NeedsEscape(c)) {
      absl::StrAppendFormat(&quoted, "\\u%04X", c);
    } else {
      quoted.append(begin, next);
    }
  }
  return quoted + "\"";
}

bool FitsPlain(absl::string_view text, bool in_flow) {
  if (text.empty() || text.front() == ' ' || text.back() == ' ' || text.back() == ':') return false;
  if (absl::StrContains("?:,[]{}#&*!|>'\"%@`", text.front())) return false;
  if (text == "-" || text == "<<" || absl::StartsWith(text, "- ")) return false;
  if (absl::StartsWith(text, "---") || absl::StartsWith(text, "...")) return false;
  if (absl::StrContains(text, ": ") || absl::StrContains(text, " #") || HasEscapes(text))
    return false;
  if (!in_flow) return true;
  // Older readers end a scalar in brackets at any colon, but a time needs its own.
  return text.find_first_of(",[]{}?") == absl::string_view::npos &&
         (!absl::StrContains(text, ':') || !IsAlwaysText(text));
}

std::string OneLineScalar(const Tree& scalar, Format format, bool in_flow) {
  const std::string& text = scalar.scalar;
  if (scalar.is_null()) return "null";
  if (format == Format::kJson) return scalar.plain ? text : DoubleQuoted(text);
  if (scalar.style == Tree::Style::kPlain && FitsPlain(text, in_flow)) return text;
  if (scalar.style != Tree::Style::kSingleQuoted || HasEscapes(text)) return DoubleQuoted(text);
  return absl::StrCat("'", absl::StrReplaceAll(text, {{"'", "''"}}), "'");
}

// Leaves out what would need more in the header than whether the text ends in a line break.
bool FitsBlockScalar(absl::string_view text) {
  const absl::string_view lines = absl::StripSuffix(text, "\n");
  return absl::StrContains(text, '\n') && !lines.empty() && !absl::ascii_isspace(lines.front()) &&
         !absl::ascii_isspace(lines.back()) && !HasEscapes(text, "\n\t");
}

std::string KeyAsWritten(const Tree& mapping, size_t index, Format format, bool in_flow) {
  const std::string& name = mapping.members[index].first;
  const bool is_plain =
      format == Format::kYaml && !mapping.quoted_keys.contains(name) && FitsPlain(name, in_flow);
  return is_plain ? name : DoubleQuoted(name);
}

std::string TagAndSpace(const Tree& tree) {
  return tree.tag.empty() ? "" : TagAsWritten(tree.tag) + " ";
}

// The first entry is not indented.
std::string BlockEntries(const TreeWriter& writer, const Tree& collection,
                         const std::string& indent) {
  std::string text;
  for (const Tree::Ref& item : collection.items) {
    absl::StrAppend(&text, text.empty() ? "" : "\n" + indent, writer.BlockItem(*item, indent));
  }
  for (size_t i = 0; i < collection.members.size(); ++i) {
    absl::StrAppend(&text, i == 0 ? "" : "\n" + indent, writer.BlockMember(collection, i, indent));
  }
  return text;
}

}  // namespace

std::string TreeWriter::Document(const Tree& tree) const {
  const std::string indent;
  if (format == Format::kJson || tree.kind == Tree::Kind::kScalar || tree.is_leaf())
    return Flow(tree, &indent) + "\n";
  return absl::StrCat(tree.tag.empty() ? "" : TagAsWritten(tree.tag) + "\n",
                      BlockEntries(*this, tree, indent), "\n");
}

std::string TreeWriter::BlockMember(const Tree& mapping, size_t index,
                                    const std::string& indent) const {
  return absl::StrCat(KeyAsWritten(mapping, index, format, /*in_flow=*/false), ":",
                      AfterColon(*mapping.members[index].second, indent));
}

std::string TreeWriter::BlockItem(const Tree& item, const std::string& indent) const {
  if (!IsBlockCollection(item) || !item.tag.empty()) return "-" + AfterColon(item, indent);
  return "- " + BlockEntries(*this, item, indent + "  ");
}

std::string TreeWriter::AfterColon(const Tree& value, const std::string& indent) const {
  if (value.kind == Tree::Kind::kScalar)
    return absl::StrCat(" ", TagAndSpace(value), BlockScalar(value, indent));
  if (!IsBlockCollection(value)) return " " + Flow(value);
  return absl::StrCat(value.tag.empty() ? "" : " " + TagAsWritten(value.tag), "\n", indent, step,
                      BlockEntries(*this, value, indent + step));
}

std::string TreeWriter::BlockScalar(const Tree& scalar, const std::string& indent) const {
  if (!uses_block_scalars || scalar.style == Tree::Style::kDoubleQuoted ||
      !FitsBlockScalar(scalar.scalar)) {
    return OneLineScalar(scalar, format, /*in_flow=*/false);
  }
  absl::string_view lines = scalar.scalar;
  std::string text = absl::ConsumeSuffix(&lines, "\n") ? "|" : "|-";
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    absl::StrAppend(&text, "\n", line.empty() ? "" : indent + step, line);
  }
  return text;
}

std::string TreeWriter::Flow(const Tree& value, const std::string* indent) const {
  return TagAndSpace(value) + FlowWithoutTag(value, indent);
}

std::string TreeWriter::FlowMember(const Tree& mapping, size_t index,
                                   const std::string* indent) const {
  return absl::StrCat(KeyAsWritten(mapping, index, format, /*in_flow=*/true), ": ",
                      Flow(*mapping.members[index].second, indent));
}

std::string TreeWriter::FlowWithoutTag(const Tree& value, const std::string* indent) const {
  if (value.kind == Tree::Kind::kScalar) return OneLineScalar(value, format, /*in_flow=*/true);
  const bool is_list = value.kind == Tree::Kind::kList;
  const bool has_lines = format == Format::kJson && indent != nullptr && !value.is_leaf();
  const std::string inner = has_lines ? *indent + step : "";
  const std::string* passed = has_lines ? &inner : nullptr;
  const std::string separator = has_lines ? ",\n" + inner : ", ";
  std::string text = absl::StrCat(is_list ? "[" : "{", has_lines ? "\n" : "", inner);
  for (size_t i = 0; i < value.items.size() + value.members.size(); ++i) {
    absl::StrAppend(&text, i == 0 ? "" : separator,
                    is_list ? Flow(*value.items[i], passed) : FlowMember(value, i, passed));
  }
  return absl::StrCat(text, has_lines ? "\n" + *indent : "", is_list ? "]" : "}");
}

bool IsBlockCollection(const Tree& tree) {
  return !tree.is_leaf() && tree.style != Tree::Style::kFlow;
}

std::string TagAsWritten(absl::string_view tag) {
  if (absl::ConsumePrefix(&tag, "tag:yaml.org,2002:")) return absl::StrCat("!!", tag);
  return absl::StartsWith(tag, "!") ? std::string(tag) : absl::StrCat("!<", tag, ">");
}

}  // namespace serin
// NOLINTEND(misc-no-recursion)
