#include "common/model/files/paths.h"

#include <re2/re2.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/files/outline.h"
#include "common/model/files/scalars.h"
#include "common/model/files/writer.h"

namespace serin {
namespace {

bool StaysPlainInYaml(const std::string& text, const Tree* old) {
  const ScalarType type = TypeInYaml11(text);
  if (type == ScalarType::kNull || text == "<<") return false;
  if (MisreadingOf(text).empty()) return true;
  // A file that says `yes` or `0644` there means it.
  const bool was_plain = old != nullptr && old->plain;
  return was_plain && type != ScalarType::kText && TypeInYaml11(old->scalar) == type;
}

bool StaysPlainInJson(const std::string& text) {
  static const LazyRE2 kLiteral{R"(true|false|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]{1,2})?)"};
  return RE2::FullMatch(text, *kLiteral);
}

}  // namespace

std::optional<size_t> ConsumeIndex(absl::string_view& path) {
  if (!absl::StartsWith(path, "[")) return std::nullopt;
  const size_t close = path.find(']');
  const absl::string_view digits = path.substr(1, close - 1);
  size_t index = 0;
  const bool is_index = close != absl::string_view::npos && absl::SimpleAtoi(digits, &index) &&
                        digits == std::to_string(index);
  if (!is_index) return std::nullopt;
  path.remove_prefix(close + 1);
  return index;
}

absl::StatusOr<std::vector<NewStep>> SplitPath(absl::string_view rest) {
  std::vector<NewStep> steps;
  while (!rest.empty()) {
    if (const std::optional<size_t> index = ConsumeIndex(rest)) {
      steps.push_back({.index = *index});
      continue;
    }
    const bool has_dot = absl::ConsumePrefix(&rest, ".");
    const bool is_quoted = absl::ConsumePrefix(&rest, "\"");
    size_t end = std::min(rest.find_first_of(".["), rest.size());
    if (is_quoted) end = rest.find('"');
    if (!is_quoted && absl::StartsWith(rest, "[")) end = rest.find(']') + 1;
    if (!has_dot || end == 0 || end == absl::string_view::npos) {
      return Error(reasons::kInvalidField, "it is not a path like db.hosts[0].port");
    }
    steps.push_back({std::string(rest.substr(0, end))});
    rest.remove_prefix(end + (is_quoted ? 1 : 0));
  }
  return steps;
}

std::string WithoutQuotedSteps(absl::string_view path) {
  static const LazyRE2 kQuotedStep{R"re((^|\.)"([^"]*)")re"};
  std::string bare(path);
  RE2::GlobalReplace(&bare, *kQuotedStep, R"(\1\2)");
  // Only a value or a list of that name needs telling from the whole file.
  if (absl::StartsWith(bare, absl::StrCat(kOwnContentKey, ".")))
    bare.replace(0, kOwnContentKey.size(), std::string(kContentKey));
  if (absl::StartsWith(bare, absl::StrCat(kContentKey, "[")))
    bare.replace(0, kContentKey.size(), std::string(kOwnContentKey));
  return bare;
}

absl::StatusOr<Tree::Ref> TypedValue(Format format, const std::string& text, const Tree* old) {
  if (old != nullptr && old->kind == Tree::Kind::kList) {
    const absl::StatusOr<Outline::Ref> list = Outline::Of(format, text);
    if (list.ok() && (*list)->documents.size() == 1 && (*list)->documents[0]->kind == old->kind) {
      return (*list)->documents[0];
    }
    return Error(reasons::kInvalidField,
                 R"(it is a list, so give one, such as ["a", "b"], or set an item, such as [0])");
  }
  const bool has_no_value = old == nullptr || old->is_null() || old->kind == Tree::Kind::kMapping;
  const bool may_be_json = has_no_value && text.find_first_of("[{") == 0;
  if (const auto json = Outline::Of(Format::kJson, may_be_json ? text : "");
      may_be_json && json.ok()) {
    // YAML has no surrogate pairs, which JSON may be written with.
    const std::string respelled = TreeWriter{Format::kJson}.Flow(*(*json)->documents.front());
    ASSIGN_OR_RETURN(const Outline::Ref collection, Outline::Of(format, respelled));
    return collection->documents.front();
  }
  Tree value{.scalar = text};
  if (old != nullptr && old->kind == Tree::Kind::kScalar) {
    value.style = old->style;
    value.tag = old->tag;
  }
  const bool stays_plain =
      format == Format::kJson ? StaysPlainInJson(text) : StaysPlainInYaml(text, old);
  if (value.style == Tree::Style::kPlain && !stays_plain && value.tag.empty())
    value.style = Tree::Style::kDoubleQuoted;
  value.plain = value.style == Tree::Style::kPlain && value.tag.empty();
  return std::make_shared<const Tree>(std::move(value));
}

Tree::Ref TextValue(Format format, const std::string& text, const Tree* old) {
  Tree value{.scalar = text};
  if (old != nullptr && old->kind == Tree::Kind::kScalar) value.style = old->style;
  // A tag such as !!int would make it something else again.
  if (old != nullptr && !absl::StartsWith(TagAsWritten(old->tag), "!!")) value.tag = old->tag;
  if (value.style == Tree::Style::kPlain && (format == Format::kJson || !IsAlwaysText(text)))
    value.style = Tree::Style::kDoubleQuoted;
  value.plain = value.style == Tree::Style::kPlain && value.tag.empty();
  return std::make_shared<const Tree>(std::move(value));
}

}  // namespace serin
