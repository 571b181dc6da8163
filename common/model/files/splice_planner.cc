#include "common/model/files/splice_planner.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

#include "common/base/byte_order_mark.h"
#include "common/model/files/writer.h"

// NOLINTBEGIN(misc-no-recursion): as deep as a tree, which CheckSyntax bounds.
namespace serin {
namespace {

// Finds the lines around offsets.
class LineFinder {
 public:
  explicit LineFinder(absl::string_view text)
      : text_(text), first_(text.size() - WithoutByteOrderMark(text).size()) {}

  size_t End(size_t at) const { return std::min(text_.find_first_of("\r\n", at), text_.size()); }
  size_t NextStart(size_t at) const {
    at = End(at);
    return std::min(at + (absl::StartsWith(text_.substr(at), "\r\n") ? 2 : 1), text_.size());
  }
  size_t SkipBlanks(size_t at) const {
    return std::min(text_.find_first_not_of(" \t", at), text_.size());
  }
  bool IsAtEnd(size_t at) const {
    return at == text_.size() || text_[at] == '\n' || text_[at] == '\r';
  }
  bool IsAtEndOrComment(size_t at) const { return IsAtEnd(at) || text_[at] == '#'; }

  // The white space before `at`, if its line has nothing else before it.
  std::optional<std::string> IndentOf(size_t at) const {
    size_t start = at;
    while (start > first_ && (text_[start - 1] == ' ' || text_[start - 1] == '\t')) --start;
    if (start > first_ && !IsAtEnd(start - 1)) return std::nullopt;
    return std::string(text_.substr(start, at - start));
  }
  // As many spaces as reach `at`, which only indentation and dashes come before.
  std::string SpacesTo(size_t at) const {
    size_t start = at;
    while (start > first_ && !IsAtEnd(start - 1)) --start;
    std::string spaces(at - start, ' ');
    return spaces;
  }

 private:
  absl::string_view text_;
  size_t first_;
};

class SplicePlanner {
 public:
  SplicePlanner(const Outline& outline, SplicePolicy policy)
      : text_(outline.text),
        lines_(text_),
        ending_(LineEndOf(text_)),
        policy_(policy),
        writer_{.format = outline.format, .uses_block_scalars = policy.uses_block_scalars} {}

  void Document(const Tree& old, const Tree& wanted) {
    if (&old == &wanted) return;
    AdoptIndentation(old);
    if (!old.is_leaf()) {
      Collection(old, wanted);
    } else if (!wanted.is_leaf()) {
      const std::string no_indent;
      Put(old.span, writer_.Flow(wanted, &no_indent));
    }
  }

  std::vector<Splice> Finish() && { return std::move(others_.empty() ? removals_ : others_); }

 private:
  void Put(Span span, const std::string& text) {
    others_.push_back({span, absl::StrReplaceAll(text, {{"\n", ending_}})});
  }
  void Insert(size_t at, const std::string& text) { Put({at, at}, text); }
  void Cut(size_t begin, size_t end) { removals_.push_back({{begin, end}}); }

  void AdoptIndentation(const Tree& root) {
    for (size_t i = 0; i < std::min(root.members.size(), root.places.size()); ++i) {
      const Tree& value = *root.members[i].second;
      const std::string outer = lines_.IndentOf(root.places[i].begin).value_or("");
      if (writer_.format == Format::kJson && !outer.empty()) writer_.step = outer;
      if (value.members.empty() || !IsBlockCollection(value) || root.places[i].is_alias) continue;
      const std::string inner = lines_.IndentOf(value.span.begin).value_or("");
      if (inner.size() > outer.size()) writer_.step = inner.substr(outer.size());
      return;
    }
  }

  void Collection(const Tree& old, const Tree& wanted) {
    old.kind == Tree::Kind::kList ? List(old, wanted) : Mapping(old, wanted);
  }

  void Mapping(const Tree& old, const Tree& wanted) {
    absl::flat_hash_map<absl::string_view, size_t> indices(old.members.size());
    for (size_t i = 0; i < old.members.size(); ++i) indices[old.members[i].first] = i;
    std::vector<bool> goes(old.places.size(), true);
    std::vector<size_t> added;
    for (size_t i = 0; i < wanted.members.size(); ++i) {
      const Tree& value = *wanted.members[i].second;
      const auto found = indices.find(wanted.members[i].first);
      const size_t at = found == indices.end() ? old.members.size() : found->second;
      if (at < old.places.size()) {
        goes[at] = false;
        Value(old, at, *old.members[at].second, value);
      } else if (at == old.members.size() ||
                 (policy_.overrides_aliases &&
                  !SameTree(*old.members[at].second, value, writer_.format))) {
        added.push_back(i);
      }
    }
    Add(old, old.places.size(), wanted, added);
    Remove(old, goes);
  }

  // Pairs the items between those that are the same at both ends.
  void List(const Tree& old, const Tree& wanted) {
    const auto same = [&](size_t a, size_t b) {
      return SameTree(*old.items[a], *wanted.items[b], writer_.format);
    };
    size_t at = 0;
    size_t old_end = old.items.size();
    size_t new_end = wanted.items.size();
    while (at < old_end && at < new_end && same(at, at)) ++at;
    for (; at < old_end && at < new_end && same(old_end - 1, new_end - 1); --new_end) --old_end;
    std::vector<bool> goes(old.items.size());
    // Where items have only gone, the others keep their comments.
    size_t spare = old_end > new_end ? old_end - new_end : 0;
    size_t next = at;
    for (; at < old_end && next < new_end; ++at) {
      goes[at] = spare > 0 && !same(at, next);
      goes[at] ? void(--spare) : Value(old, at, *old.items[at], *wanted.items[next++]);
    }
    std::vector<size_t> added;
    while (next < new_end) added.push_back(next++);
    Add(old, at, wanted, added);
    while (at < old_end) goes[at++] = true;
    Remove(old, goes);
  }

  void Value(const Tree& parent, size_t index, const Tree& old, const Tree& wanted) {
    if (&old == &wanted) return;
    const Tree::Place& place = parent.places[index];
    if (!place.is_alias && old.kind == wanted.kind && old.tag == wanted.tag && !old.is_leaf() &&
        !wanted.is_leaf()) {
      Collection(old, wanted);
      return;
    }
    if (SameTree(old, wanted, writer_.format)) return;
    if (place.is_alias &&
        (!policy_.overrides_aliases || (!old.members.empty() && !wanted.members.empty())))
      return;
    const bool keeps_properties = !place.is_alias && old.tag == wanted.tag;
    const Span span = keeps_properties ? old.span : place.value;
    const std::string space = span.size() == 0 ? " " : "";
    if (parent.style == Tree::Style::kFlow) {
      const std::optional<std::string> indent = lines_.IndentOf(place.begin);
      const std::string* passed = indent ? &*indent : nullptr;
      Put(span, space + (keeps_properties ? writer_.FlowWithoutTag(wanted, passed)
                                          : writer_.Flow(wanted, passed)));
    } else if (keeps_properties && old.kind == Tree::Kind::kScalar && wanted.kind == old.kind) {
      Put(span, space + WriterBefore(span.end).BlockScalar(wanted, lines_.SpacesTo(place.begin)));
    } else {
      ReplaceInBlock(parent, place, wanted);
    }
  }

  // A block scalar would take in a comment on the rest of the line.
  TreeWriter WriterBefore(size_t at) const {
    TreeWriter writer = writer_;
    writer.uses_block_scalars &= lines_.IsAtEnd(at);
    return writer;
  }

  void ReplaceInBlock(const Tree& parent, const Tree::Place& place, const Tree& wanted) {
    const std::string indent = lines_.SpacesTo(place.begin);
    const size_t end = place.value.end;
    if (parent.kind == Tree::Kind::kList) {
      Put({place.begin, end}, WriterBefore(end).BlockItem(wanted, indent));
    } else if (IsBlockCollection(wanted) && wanted.tag.empty()) {
      Put({place.after_indicator, end}, "");
      Insert(lines_.End(end), writer_.AfterColon(wanted, indent));
    } else {
      Put({place.after_indicator, end}, WriterBefore(end).AfterColon(wanted, indent));
    }
  }

  // Puts the entries `added` of `wanted` after the first `before` of `old`.
  void Add(const Tree& old, size_t before, const Tree& wanted, const std::vector<size_t>& added) {
    if (added.empty()) return;
    const bool is_list = old.kind == Tree::Kind::kList;
    if (old.style == Tree::Style::kFlow) {
      AddInBrackets(old, before, wanted, added);
      return;
    }
    const std::string indent =
        lines_.SpacesTo(old.places.empty() ? old.span.begin : old.places[0].begin);
    const size_t end = is_list && before > 0 ? old.places[before - 1].value.end : old.span.end;
    for (const size_t index : added) {
      const std::string entry = is_list ? writer_.BlockItem(*wanted.items[index], indent)
                                        : writer_.BlockMember(wanted, index, indent);
      if (is_list && before == 0) {
        Insert(old.places[0].begin, absl::StrCat(entry, "\n", indent));
      } else {
        Insert(lines_.End(end), absl::StrCat("\n", indent, entry));
      }
    }
  }

  void AddInBrackets(const Tree& old, size_t before, const Tree& wanted,
                     const std::vector<size_t>& added) {
    const Tree::Place* neighbour =
        old.places.empty() ? nullptr : &old.places[std::max<size_t>(before, 1) - 1];
    const std::optional<std::string> indent =
        neighbour == nullptr ? std::nullopt : lines_.IndentOf(neighbour->begin);
    const std::string* passed = indent ? &*indent : nullptr;
    const std::string separator = indent ? ",\n" + *indent : ", ";
    for (const size_t index : added) {
      const std::string entry = old.kind == Tree::Kind::kList
                                    ? writer_.Flow(*wanted.items[index], passed)
                                    : writer_.FlowMember(wanted, index, passed);
      if (before > 0) {
        Insert(old.places[before - 1].value.end, separator + entry);
      } else {
        Insert(neighbour == nullptr ? old.span.begin + 1 : neighbour->begin, entry + separator);
      }
    }
  }

  void Remove(const Tree& old, const std::vector<bool>& goes) {
    if (old.style == Tree::Style::kFlow) {
      RemoveInBrackets(old, goes);
      return;
    }
    for (size_t i = 0; i < goes.size(); ++i) {
      if (!goes[i] || CutLines({old.places[i].begin, old.places[i].value.end})) continue;
      // It follows a dash, which the next entry that stays moves up to.
      const size_t begin = old.places[i].begin;
      while (i + 1 < goes.size() && goes[i + 1]) ++i;
      const size_t end = old.places[i].value.end;
      const size_t next = text_.find_first_not_of(" \t\r\n", lines_.End(end));
      Cut(begin, i + 1 < goes.size() && next == old.places[i + 1].begin ? next : end);
    }
  }

  void RemoveInBrackets(const Tree& old, const std::vector<bool>& goes) {
    std::optional<size_t> last_comma;
    for (size_t i = 0; i < goes.size(); ++i) {
      const Tree::Place& place = old.places[i];
      const size_t comma = SkipSpaceAndComments(text_, place.value.end);
      const bool has_comma = text_[comma] == ',';
      if (!goes[i]) {
        last_comma = comma;
        continue;
      }
      if (has_comma && comma == place.value.end && CutLines({place.begin, comma + 1})) continue;
      if (has_comma || !CutLines({place.begin, place.value.end})) Cut(place.begin, place.value.end);
      if (has_comma || last_comma) CutComma(has_comma ? comma : *last_comma);
    }
  }

  void CutComma(size_t at) {
    const size_t next = lines_.SkipBlanks(at + 1);
    Cut(at, lines_.IsAtEndOrComment(next) ? at + 1 : next);
  }

  // Cuts the lines of `span`, with any comment after it, if they hold nothing else.
  bool CutLines(Span span) {
    const std::optional<std::string> indent = lines_.IndentOf(span.begin);
    if (!indent || !lines_.IsAtEndOrComment(lines_.SkipBlanks(span.end))) return false;
    Cut(span.begin - indent->size(), lines_.NextStart(span.end));
    return true;
  }

  const absl::string_view text_;
  const LineFinder lines_;
  const absl::string_view ending_;
  const SplicePolicy policy_;
  TreeWriter writer_;
  std::vector<Splice> removals_;
  std::vector<Splice> others_;
};

}  // namespace

std::vector<Splice> PlanSplices(const Outline& outline, const std::vector<Tree::Ref>& wanted,
                                SplicePolicy policy) {
  SplicePlanner planner(outline, policy);
  for (size_t i = 0; i < wanted.size(); ++i) planner.Document(*outline.documents[i], *wanted[i]);
  return std::move(planner).Finish();
}

}  // namespace serin
// NOLINTEND(misc-no-recursion)
