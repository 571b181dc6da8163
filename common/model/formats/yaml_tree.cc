#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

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
      if (keys.insert(member.first).second) mapping.members.push_back(member);
    }
  }
}

class YamlTreeReader {
 public:
  explicit YamlTreeReader(absl::string_view text) : parser_(text) {}

  absl::StatusOr<Tree::Ref> ReadDocuments() {
    Tree documents{.kind = Tree::Kind::kList};
    do {
      RETURN_IF_ERROR(Advance());
      if (event_->type != YAML_DOCUMENT_START_EVENT) continue;
      RETURN_IF_ERROR(Advance());
      ASSIGN_OR_RETURN(documents.items.emplace_back(), ReadNode());
    } while (event_->type != YAML_STREAM_END_EVENT);
    return std::make_shared<const Tree>(std::move(documents));
  }

 private:
  absl::Status Advance() {
    ASSIGN_OR_RETURN(event_, parser_.NextEvent());
    return absl::OkStatus();
  }

  std::shared_ptr<Tree> NewNode(Tree::Kind kind, const yaml_char_t* anchor) {
    auto node = std::make_shared<Tree>(Tree{.kind = kind});
    if (anchor != nullptr) anchors_[AsChars(anchor)] = node;
    return node;
  }

  // Each Read starts at a node's first event and stops at its last.
  absl::StatusOr<Tree::Ref> ReadNode() {
    switch (event_->type) {
      case YAML_ALIAS_EVENT:
        return anchors_.at(AsChars(event_->data.alias.anchor));
      case YAML_SEQUENCE_START_EVENT:
        return ReadList();
      case YAML_MAPPING_START_EVENT:
        return ReadMapping();
      default:
        return ReadScalar(/*may_be_null=*/true);
    }
  }

  Tree::Ref ReadScalar(bool may_be_null) {
    const std::shared_ptr<Tree> node = NewNode(Tree::Kind::kScalar, event_->data.scalar.anchor);
    node->plain = IsPlainScalar(*event_);
    if (!may_be_null || !IsYamlNull(*event_)) node->scalar = std::string(ScalarText(*event_));
    return node;
  }

  absl::StatusOr<Tree::Ref> ReadList() {
    auto list = NewNode(Tree::Kind::kList, event_->data.sequence_start.anchor);
    while (true) {
      RETURN_IF_ERROR(Advance());
      if (event_->type == YAML_SEQUENCE_END_EVENT) return list;
      ASSIGN_OR_RETURN(list->items.emplace_back(), ReadNode());
    }
  }

  absl::StatusOr<Tree::Ref> ReadMapping() {
    auto mapping = NewNode(Tree::Kind::kMapping, event_->data.mapping_start.anchor);
    std::vector<Tree::Ref> merged;
    while (true) {
      RETURN_IF_ERROR(Advance());
      if (event_->type == YAML_MAPPING_END_EVENT) break;
      const bool merges = IsPlainScalar(*event_) && ScalarText(*event_) == "<<";
      RETURN_IF_ERROR(merges ? ReadMerge(merged) : ReadMember(*mapping));
    }
    MergeInto(*mapping, merged);
    return mapping;
  }

  absl::Status ReadMember(Tree& mapping) {
    const Position position = PositionOf(event_->start_mark);
    ASSIGN_OR_RETURN(const Tree::Ref key, event_->type == YAML_SCALAR_EVENT
                                              ? ReadScalar(/*may_be_null=*/false)
                                              : ReadNode());
    if (key->kind != Tree::Kind::kScalar) {
      return SyntaxError(Format::kYaml, position,
                         "a list or mapping cannot be a key; quote text that starts with { or [");
    }
    RETURN_IF_ERROR(Advance());
    ASSIGN_OR_RETURN(Tree::Ref value, ReadNode());
    mapping.members.emplace_back(key->scalar, std::move(value));
    return absl::OkStatus();
  }

  absl::Status ReadMerge(std::vector<Tree::Ref>& merged) {
    const Position position = PositionOf(event_->start_mark);
    RETURN_IF_ERROR(Advance());
    ASSIGN_OR_RETURN(const Tree::Ref value, ReadNode());
    for (const Tree::Ref& source :
         value->kind == Tree::Kind::kList ? value->items : std::vector{value}) {
      if (source->kind != Tree::Kind::kMapping) {
        return SyntaxError(Format::kYaml, position, "<< takes a mapping or a list of mappings");
      }
      merged.push_back(source);
    }
    return absl::OkStatus();
  }

  YamlParser parser_;
  const yaml_event_t* event_ = nullptr;
  absl::flat_hash_map<std::string, Tree::Ref> anchors_;
};

}  // namespace

absl::StatusOr<Tree::Ref> ReadYamlTrees(absl::string_view text) {
  return YamlTreeReader(text).ReadDocuments();
}

}  // namespace serin
