#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "nlohmann/json.hpp"

#include "common/model/formats/tree.h"

namespace serin {
namespace {

// The library's events tell neither where a token is nor how a number was spelled, so a cursor
// follows them through the text.
class JsonTreeReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonTreeReader(absl::string_view text, size_t start) : text_(text), at_(start) {}

  Tree::Ref Read() {
    open_.push_back({.tree = {.kind = Tree::Kind::kList}});
    nlohmann::json::sax_parse(text_.begin() + at_, text_.end(), this);
    return std::make_shared<const Tree>(std::move(open_.front().tree));
  }

  bool null() override { return Add({.span = NextToken()}); }
  bool boolean(bool /*value*/) override { return AddAsSpelled(); }
  bool number_integer(number_integer_t /*value*/) override { return AddAsSpelled(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return AddAsSpelled(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return AddAsSpelled();
  }
  bool string(string_t& value) override {
    return Add({.scalar = std::move(value),
                .plain = false,
                .style = Tree::Style::kDoubleQuoted,
                .span = NextToken()});
  }
  bool binary(binary_t& /*value*/) override { return false; }

  bool start_object(size_t /*size*/) override { return Open(Tree::Kind::kMapping); }
  bool start_array(size_t /*size*/) override { return Open(Tree::Kind::kList); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(string_t& key) override {
    Level& level = open_.back();
    const auto [index, is_new] = level.indices.try_emplace(key, level.tree.members.size());
    if (is_new) {
      level.tree.members.emplace_back(key, nullptr);
      level.tree.places.emplace_back();
    }
    level.tree.has_repeated_key |= !is_new;
    level.next_member = index->second;
    const Span name = NextToken();
    level.tree.places[level.next_member] = {name.begin, text_.find(':', name.end) + 1};
    return true;
  }

  bool parse_error(size_t /*bytes_read*/, const std::string& /*last_token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  struct Level {
    Tree tree;
    // So that a repeated key takes its last value.
    absl::flat_hash_map<std::string, size_t> indices;
    size_t next_member = 0;
  };

  Span NextToken() {
    const size_t begin = text_.find_first_not_of(" \t\r\n,:", at_);
    if (text_[begin] == '"') {
      for (at_ = begin + 1; text_[at_] != '"';) at_ += text_[at_] == '\\' ? 2 : 1;
      ++at_;
    } else if (absl::StrContains("{}[]", text_[begin])) {
      at_ = begin + 1;
    } else {
      at_ = std::min(text_.find_first_of(" \t\r\n,]}", begin), text_.size());
    }
    return {begin, at_};
  }

  bool AddAsSpelled() {
    const Span token = NextToken();
    return Add({.scalar = std::string(text_.substr(token.begin, token.size())), .span = token});
  }

  bool Open(Tree::Kind kind) {
    open_.push_back({.tree = {.kind = kind, .style = Tree::Style::kFlow, .span = NextToken()}});
    return true;
  }

  bool Close() {
    Tree closed = std::move(open_.back().tree);
    open_.pop_back();
    closed.span.end = NextToken().end;
    return Add(std::move(closed));
  }

  bool Add(Tree tree) {
    Level& parent = open_.back();
    const Span span = tree.span;
    Tree::Ref node = std::make_shared<const Tree>(std::move(tree));
    if (parent.tree.kind == Tree::Kind::kList) {
      parent.tree.items.push_back(std::move(node));
      parent.tree.places.push_back({span.begin, span.begin, span});
    } else {
      parent.tree.members[parent.next_member].second = std::move(node);
      parent.tree.places[parent.next_member].value = span;
    }
    return true;
  }

  absl::string_view text_;
  size_t at_;
  std::vector<Level> open_;
};

}  // namespace

Tree::Ref ReadJsonTrees(absl::string_view text, size_t start) {
  return JsonTreeReader(text, start).Read();
}

}  // namespace serin
