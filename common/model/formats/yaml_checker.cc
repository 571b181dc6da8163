#include <yaml.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/formats/checkers.h"
#include "common/model/formats/yaml_parser.h"
#include "common/model/limits.h"

namespace serin {
namespace {

// Towards the limit on aliases, a scalar counts as one more node for each this many bytes.
constexpr size_t kScalarBytesPerNode = 64;
constexpr size_t kMostTagDirectives = 100;
constexpr size_t kMostTagPrefixBytes = 1024;

// libyaml compares each %TAG directive with all before it, and copies its prefix at every use. No
// event comes in between, so the directives are bounded first, from the tokens.
absl::Status CheckTagDirectives(absl::string_view text) {
  if (!absl::StrContains(text, "%TAG")) return absl::OkStatus();
  YamlParser parser(text);
  size_t directives = 0;
  // Scanning slows with depth. The events of a text this deep are refused no later than here.
  for (size_t depth = 0; depth <= limits::kNestingDepth;) {
    ASSIGN_OR_RETURN(const yaml_token_t* token, parser.NextToken());
    switch (token->type) {
      case YAML_STREAM_END_TOKEN:
        return absl::OkStatus();
      case YAML_DOCUMENT_START_TOKEN:
        directives = 0;
        break;
      case YAML_FLOW_SEQUENCE_START_TOKEN:
      case YAML_FLOW_MAPPING_START_TOKEN:
        ++depth;
        break;
      case YAML_FLOW_SEQUENCE_END_TOKEN:
      case YAML_FLOW_MAPPING_END_TOKEN:
        if (depth > 0) --depth;
        break;
      case YAML_TAG_DIRECTIVE_TOKEN: {
        absl::Status status =
            limits::CheckCount("%TAG directives", ++directives, kMostTagDirectives);
        status.Update(limits::CheckLength(
            "the %TAG prefix", AsChars(token->data.tag_directive.prefix), kMostTagPrefixBytes));
        if (!status.ok()) return Prefixed(PositionOf(token->start_mark).str(), status);
        break;
      }
      default:
        break;
    }
  }
  return absl::OkStatus();
}

// Checks what libyaml's events leave to their reader: aliases, repeated keys and size. An alias is
// measured from what its anchor recorded, and never expanded.
class YamlStructure {
 public:
  absl::Status Add(const yaml_event_t& event) {
    here_ = PositionOf(event.start_mark);
    switch (event.type) {
      case YAML_DOCUMENT_START_EVENT:
        anchors_.clear();
        return absl::OkStatus();
      case YAML_SEQUENCE_START_EVENT:
        return Open({.anchored = Anchor(event.data.sequence_start.anchor)});
      case YAML_MAPPING_START_EVENT:
        return Open({.anchored = Anchor(event.data.mapping_start.anchor), .is_mapping = true});
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        return Close();
      case YAML_SCALAR_EVENT:
        return AddScalar(event);
      case YAML_ALIAS_EVENT:
        return AddAlias(AsChars(event.data.alias.anchor));
      default:
        return absl::OkStatus();
    }
  }

 private:
  // A node as it would be with its aliases expanded.
  struct Node {
    size_t size = 1;
    size_t height = 0;
    // What makes it the same key as another. Collections and the merge key have none.
    std::optional<std::string> key_text;
  };
  // Empty until its node ends. Shared because a name may be anchored again before then.
  using AnchoredNode = std::shared_ptr<std::optional<Node>>;

  struct Collection {
    AnchoredNode anchored;
    bool is_mapping = false;
    Node node{.height = 1};
    size_t children = 0;
    absl::flat_hash_map<std::string, size_t> line_of_key;
  };

  AnchoredNode Anchor(const yaml_char_t* name) {
    if (name == nullptr) return nullptr;
    return anchors_[AsChars(name)] = std::make_shared<std::optional<Node>>();
  }

  absl::Status Open(Collection collection) {
    open_.push_back(std::move(collection));
    return open_.size() > limits::kNestingDepth ? NestedTooDeep(here_) : absl::OkStatus();
  }

  absl::Status Close() {
    const Collection closed = std::move(open_.back());
    open_.pop_back();
    if (closed.anchored) *closed.anchored = closed.node;
    return AddToParent(closed.node);
  }

  absl::Status AddScalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    const absl::string_view text(AsChars(scalar.value), scalar.length);
    Node node{.size = 1 + (text.size() / kScalarBytesPerNode)};
    if (text != "<<" || scalar.style != YAML_PLAIN_SCALAR_STYLE) node.key_text.emplace(text);
    if (const AnchoredNode anchored = Anchor(scalar.anchor)) *anchored = node;
    return AddToParent(node);
  }

  absl::Status AddAlias(absl::string_view name) {
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end()) {
      return SyntaxError(Format::kYaml, here_,
                         absl::StrCat("no anchor ", Quote(name, 40),
                                      " comes before this alias; quote text that starts with *"));
    }
    const std::optional<Node>& node = *anchor->second;
    if (!node) {
      return Error(reasons::kLimitExceeded, here_.str(), ": alias ", Quote(name, 40),
                   " is inside its own anchor, so it nests without end; the limit is ",
                   limits::kNestingDepth, " levels");
    }
    if (open_.size() + node->height > limits::kNestingDepth) return NestedTooDeep(here_);
    nodes_from_aliases_ += node->size;
    const absl::Status expansion = limits::CheckCount("nodes from YAML alias expansion",
                                                      nodes_from_aliases_, limits::kYamlAliasNodes);
    return expansion.ok() ? AddToParent(*node) : Prefixed(here_.str(), expansion);
  }

  absl::Status AddToParent(const Node& node) {
    if (open_.empty()) return absl::OkStatus();
    Collection& parent = open_.back();
    parent.node.size += node.size;
    parent.node.height = std::max(parent.node.height, node.height + 1);
    const bool is_key = parent.is_mapping && parent.children % 2 == 0;
    ++parent.children;
    if (!is_key || !node.key_text) return absl::OkStatus();

    const auto [first, is_new] = parent.line_of_key.try_emplace(*node.key_text, here_.line);
    if (is_new) return absl::OkStatus();
    return SyntaxError(
        Format::kYaml, here_,
        absl::StrCat("key ", Quote(*node.key_text), " is also on line ", first->second));
  }

  Position here_;
  std::vector<Collection> open_;
  absl::flat_hash_map<std::string, AnchoredNode> anchors_;
  size_t nodes_from_aliases_ = 0;
};

}  // namespace

absl::Status CheckYaml(absl::string_view text) {
  RETURN_IF_ERROR(CheckTagDirectives(text));
  YamlParser parser(text);
  YamlStructure structure;
  while (true) {
    ASSIGN_OR_RETURN(const yaml_event_t* event, parser.NextEvent());
    if (event->type == YAML_STREAM_END_EVENT) return absl::OkStatus();
    RETURN_IF_ERROR(structure.Add(*event));
  }
}

}  // namespace serin
