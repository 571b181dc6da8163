#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"

#include "common/base/macros.h"
#include "common/model/formats/tree.h"
#include "common/model/formats/yaml_parser.h"

namespace serin {
namespace {

absl::string_view ScalarText(const yaml_event_t& event) {
  return {AsChars(event.data.scalar.value), event.data.scalar.length};
}

// Neither quoted nor tagged, so that its spelling decides what it is.
bool IsPlainScalar(const yaml_event_t& event) {
  return event.type == YAML_SCALAR_EVENT && event.data.scalar.plain_implicit != 0;
}

bool IsYamlNull(const yaml_event_t& event) {
  const absl::string_view text = ScalarText(event);
  return IsPlainScalar(event) &&
         (text == "~" || text == "null" || text == "Null" || text == "NULL");
}

// Adds the keys that `mapping` lacks, so that its own win, and then those of the earlier source.
void MergeInto(Tree& mapping, const std::vector<Tree::Ref>& sources) {
  if (sources.empty()) return;
  absl::flat_hash_set<std::string> keys;
  for (const auto& [key, value] : mapping.members) keys.insert(key);
  for (const Tree::Ref& source : sources) {
    for (const auto& member : source->members) {
      if (!keys.insert(member.first).second) continue;
      mapping.members.push_back(member);
      if (source->quoted_keys.contains(member.first)) mapping.quoted_keys.insert(member.first);
    }
    mapping.has_alias_as_key |= source->has_alias_as_key;
  }
}

Tree::Style StyleOf(yaml_scalar_style_t style) {
  switch (style) {
    case YAML_SINGLE_QUOTED_SCALAR_STYLE:
      return Tree::Style::kSingleQuoted;
    case YAML_DOUBLE_QUOTED_SCALAR_STYLE:
      return Tree::Style::kDoubleQuoted;
    case YAML_LITERAL_SCALAR_STYLE:
      return Tree::Style::kLiteral;
    case YAML_FOLDED_SCALAR_STYLE:
      return Tree::Style::kFolded;
    default:
      return Tree::Style::kPlain;
  }
}

// The offset of a node's content, given that of the anchor and tag before it.
size_t SkipProperties(absl::string_view text, size_t at) {
  while (at < text.size() && (text[at] == '&' || text[at] == '!')) {
    at = SkipSpaceAndComments(text, std::min(text.find_first_of(" \t\r\n", at), text.size()));
  }
  return at;
}

// libyaml ends a block scalar after the blank lines that follow it. They are part of the value only
// if the header says to keep them.
size_t EndOfBlockScalar(absl::string_view text, Span span) {
  const absl::string_view written = text.substr(span.begin, span.size());
  if (!absl::StrContains(written.substr(0, written.find_first_of(" \t\r\n")), '+')) {
    const size_t line_end = written.find_first_of("\r\n", written.find_last_not_of(" \r\n"));
    return span.begin + std::min(line_end, written.size());
  }
  const size_t last_break = written.find_last_not_of(' ');
  if (written[last_break] != '\n' && written[last_break] != '\r') return span.end;
  return span.begin + last_break -
         (absl::EndsWith(written.substr(0, last_break + 1), "\r\n") ? 1 : 0);
}

class YamlTreeReader {
 public:
  YamlTreeReader(absl::string_view text, size_t start)
      : text_(text), parser_(text.substr(start)), offset_(start) {}

  absl::StatusOr<Tree::Ref> ReadDocuments() {
    Tree documents{.kind = Tree::Kind::kList};
    do {
      RETURN_IF_ERROR(Advance());
      if (event_->type != YAML_DOCUMENT_START_EVENT) continue;
      RETURN_IF_ERROR(Advance());
      Tree::Place place;
      ASSIGN_OR_RETURN(documents.items.emplace_back(), ReadNode(place));
    } while (event_->type != YAML_STREAM_END_EVENT);
    return std::make_shared<const Tree>(std::move(documents));
  }

 private:
  absl::Status Advance() {
    ASSIGN_OR_RETURN(event_, parser_.NextEvent());
    return absl::OkStatus();
  }

  // libyaml's marks count characters. Each is near the one before.
  size_t OffsetOf(const yaml_mark_t& mark) {
    const auto is_inside_a_character = [this] {
      return offset_ < text_.size() && (text_[offset_] & 0xC0) == 0x80;
    };
    for (; characters_ < mark.index && offset_ < text_.size(); ++characters_) {
      for (++offset_; is_inside_a_character();) ++offset_;
    }
    for (; characters_ > mark.index; --characters_) {
      for (--offset_; is_inside_a_character();) --offset_;
    }
    return offset_;
  }

  Span SpanOfEvent() { return {OffsetOf(event_->start_mark), OffsetOf(event_->end_mark)}; }

  std::shared_ptr<Tree> NewNode(Tree::Kind kind, const yaml_char_t* anchor,
                                const yaml_char_t* tag) {
    auto node = std::make_shared<Tree>();
    node->kind = kind;
    node->span = SpanOfEvent();
    if (tag != nullptr) node->tag = AsChars(tag);
    if (anchor != nullptr) anchors_[AsChars(anchor)] = node;
    if (anchor != nullptr || tag != nullptr) {
      node->span.begin = std::min(SkipProperties(text_, node->span.begin), node->span.end);
    }
    return node;
  }

  // Each Read starts at a node's first event and stops at its last.
  absl::StatusOr<Tree::Ref> ReadNode(Tree::Place& place) {
    place.value = SpanOfEvent();
    place.is_alias = event_->type == YAML_ALIAS_EVENT;
    if (place.is_alias) return anchors_.at(AsChars(event_->data.alias.anchor));
    absl::StatusOr<Tree::Ref> node;
    if (event_->type == YAML_SCALAR_EVENT) {
      node = ReadScalar(/*may_be_null=*/true);
    } else {
      node = event_->type == YAML_SEQUENCE_START_EVENT ? ReadList() : ReadMapping();
    }
    if (node.ok()) place.value.end = (*node)->span.end;
    return node;
  }

  Tree::Ref ReadScalar(bool may_be_null) {
    const auto& scalar = event_->data.scalar;
    const std::shared_ptr<Tree> node = NewNode(Tree::Kind::kScalar, scalar.anchor, scalar.tag);
    node->plain = IsPlainScalar(*event_);
    node->style = StyleOf(scalar.style);
    if (node->style == Tree::Style::kLiteral || node->style == Tree::Style::kFolded) {
      node->span.end = EndOfBlockScalar(text_, node->span);
    }
    if (!may_be_null || !IsYamlNull(*event_)) node->scalar = std::string(ScalarText(*event_));
    return node;
  }

  absl::StatusOr<Tree::Ref> ReadList() {
    const auto& start = event_->data.sequence_start;
    const auto list = NewNode(Tree::Kind::kList, start.anchor, start.tag);
    const bool is_flow = start.style == YAML_FLOW_SEQUENCE_STYLE;
    for (size_t end = list->span.begin;; end = list->places.back().value.end) {
      RETURN_IF_ERROR(Advance());
      if (event_->type == YAML_SEQUENCE_END_EVENT) return Close(list, is_flow, end);
      Tree::Place& place = list->places.emplace_back();
      ASSIGN_OR_RETURN(list->items.emplace_back(), ReadNode(place));
      place.begin = is_flow ? place.value.begin : SkipSpaceAndComments(text_, end);
      place.after_indicator = place.begin + (is_flow ? 0 : 1);
    }
  }

  absl::StatusOr<Tree::Ref> ReadMapping() {
    const auto& start = event_->data.mapping_start;
    const auto mapping = NewNode(Tree::Kind::kMapping, start.anchor, start.tag);
    const bool is_flow = start.style == YAML_FLOW_MAPPING_STYLE;
    std::vector<Tree::Ref> merged;
    Tree::Place last;
    while (true) {
      RETURN_IF_ERROR(Advance());
      if (event_->type == YAML_MAPPING_END_EVENT) break;
      const bool merges = IsPlainScalar(*event_) && ScalarText(*event_) == "<<";
      RETURN_IF_ERROR(merges ? ReadMerge(*mapping, merged, last) : ReadMember(*mapping, last));
    }
    MergeInto(*mapping, merged);
    return Close(mapping, is_flow, last.value.end);
  }

  // A block collection's last event is at whatever follows it, past any comments.
  Tree::Ref Close(const std::shared_ptr<Tree>& collection, bool is_flow, size_t end_of_last) {
    if (is_flow) collection->style = Tree::Style::kFlow;
    const Span event = SpanOfEvent();
    collection->span.end = is_flow && event.size() > 0 ? event.end : end_of_last;
    return collection;
  }

  absl::Status ReadMember(Tree& mapping, Tree::Place& place) {
    const Position position = PositionOf(event_->start_mark);
    Tree::Place of_key{.value = SpanOfEvent()};
    ASSIGN_OR_RETURN(const Tree::Ref key, event_->type == YAML_SCALAR_EVENT
                                              ? ReadScalar(/*may_be_null=*/false)
                                              : ReadNode(of_key));
    if (key->kind != Tree::Kind::kScalar) {
      return SyntaxError(Format::kYaml, position,
                         "a list or mapping cannot be a key; quote text that starts with { or [");
    }
    RETURN_IF_ERROR(Advance());
    const size_t colon = SkipSpaceAndComments(text_, of_key.value.end);
    const bool has_colon = colon < text_.size() && text_[colon] == ':';
    place = {.begin = of_key.value.begin,
             .after_indicator = has_colon ? colon + 1 : of_key.value.end};
    ASSIGN_OR_RETURN(Tree::Ref value, ReadNode(place));
    mapping.members.emplace_back(key->scalar, std::move(value));
    mapping.places.push_back(place);
    mapping.has_alias_as_key |= of_key.is_alias;
    if (!key->plain) mapping.quoted_keys.insert(key->scalar);
    return absl::OkStatus();
  }

  absl::Status ReadMerge(Tree& mapping, std::vector<Tree::Ref>& merged, Tree::Place& place) {
    const Position position = PositionOf(event_->start_mark);
    RETURN_IF_ERROR(Advance());
    ASSIGN_OR_RETURN(const Tree::Ref value, ReadNode(place));
    mapping.merged_aliases +=
        place.is_alias ? 1 : std::ranges::count_if(value->places, &Tree::Place::is_alias);
    for (const Tree::Ref& source :
         value->kind == Tree::Kind::kList ? value->items : std::vector{value}) {
      if (source->kind != Tree::Kind::kMapping) {
        return SyntaxError(Format::kYaml, position, "<< takes a mapping or a list of mappings");
      }
      merged.push_back(source);
      if (source->span.begin >= place.value.begin) mapping.inline_merges.push_back(source);
    }
    return absl::OkStatus();
  }

  absl::string_view text_;
  YamlParser parser_;
  const yaml_event_t* event_ = nullptr;
  absl::flat_hash_map<std::string, Tree::Ref> anchors_;
  size_t offset_;
  size_t characters_ = 0;
};

}  // namespace

absl::StatusOr<Tree::Ref> ReadYamlTrees(absl::string_view text, size_t start) {
  return YamlTreeReader(text, start).ReadDocuments();
}

size_t SkipSpaceAndComments(absl::string_view text, size_t at) {
  while (true) {
    at = std::min(text.find_first_not_of(" \t\r\n", at), text.size());
    if (at == text.size() || text[at] != '#') return at;
    at = text.find_first_of("\r\n", at);
  }
}

}  // namespace serin
