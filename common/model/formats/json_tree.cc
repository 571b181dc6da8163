#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "nlohmann/json.hpp"

#include "common/model/formats/tree.h"

namespace serin {
namespace {

// Only the SAX interface tells how a number was spelled.
class JsonTreeReader final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Tree::Ref Read(absl::string_view text) {
    Open(Tree::Kind::kList);
    nlohmann::json::sax_parse(text.begin(), text.end(), this);
    return std::make_shared<const Tree>(std::move(open_.front().tree));
  }

  bool null() override { return Add({}); }
  bool boolean(bool value) override { return Add({.scalar = value ? "true" : "false"}); }
  bool number_integer(number_integer_t value) override {
    return Add({.scalar = std::to_string(value)});
  }
  bool number_unsigned(number_unsigned_t value) override {
    return Add({.scalar = std::to_string(value)});
  }
  bool number_float(number_float_t /*value*/, const string_t& text) override {
    // The library writes the locale's decimal point, which is a comma in many.
    return Add({.scalar = absl::StrReplaceAll(text, {{",", "."}})});
  }
  bool string(string_t& value) override {
    return Add({.scalar = std::move(value), .plain = false});
  }
  bool binary(binary_t& /*value*/) override { return false; }

  bool start_object(size_t /*size*/) override { return Open(Tree::Kind::kMapping); }
  bool start_array(size_t /*size*/) override { return Open(Tree::Kind::kList); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(string_t& key) override {
    Level& level = open_.back();
    const auto [place, is_new] = level.places.try_emplace(key, level.tree.members.size());
    if (is_new) level.tree.members.emplace_back(key, nullptr);
    level.next_member = place->second;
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
    absl::flat_hash_map<std::string, size_t> places;
    size_t next_member = 0;
  };

  bool Open(Tree::Kind kind) {
    open_.push_back({.tree = {.kind = kind}});
    return true;
  }

  bool Close() {
    Tree closed = std::move(open_.back().tree);
    open_.pop_back();
    return Add(std::move(closed));
  }

  bool Add(Tree tree) {
    Level& parent = open_.back();
    Tree::Ref& place = parent.tree.kind == Tree::Kind::kList
                           ? parent.tree.items.emplace_back()
                           : parent.tree.members[parent.next_member].second;
    place = std::make_shared<const Tree>(std::move(tree));
    return true;
  }

  std::vector<Level> open_;
};

}  // namespace

Tree::Ref ReadJsonTrees(absl::string_view text) { return JsonTreeReader().Read(text); }

}  // namespace serin
