#include "admin-service/config/schemas/schema.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "boost/url/pct_string_view.hpp"

#include "admin-service/config/schemas/instance.h"
#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using nlohmann::json;

constexpr size_t kMostPatterns = 500;
constexpr int64_t kPatternMemory = 1 << 20;
constexpr int kLongestReferenceChain = 200;

enum class Shape : uint8_t {
  kAnything,
  kCount,
  kNumber,
  kFlag,
  kList,
  kTexts,
  kTypes,
  kPattern,
  kReference,
  kSchema,
  kSchemas,
  kSchemaOrSchemas,
  kSchemaByName,
  kSchemaByPattern,
  kDependencies,
  kUnsupported,
};

struct Keyword {
  Shape shape;
  // Whether its schemas apply to the value itself, and not to a part of it.
  bool in_place = false;
};

const absl::flat_hash_map<absl::string_view, Keyword>& Keywords() {
  static const auto* const kKeywords = [] {
    auto* keywords = new absl::flat_hash_map<absl::string_view, Keyword>;
    const auto add = [keywords](Keyword keyword, std::initializer_list<const char*> names) {
      for (const char* name : names) keywords->emplace(name, keyword);
    };
    add({Shape::kAnything}, {"$schema", "$id", "$comment", "title", "description", "default",
                             "examples", "deprecated", "readOnly", "writeOnly", "const"});
    add({Shape::kCount}, {"minLength", "maxLength", "minItems", "maxItems", "minContains",
                          "maxContains", "minProperties", "maxProperties"});
    add({Shape::kNumber},
        {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"});
    add({Shape::kFlag}, {"uniqueItems"});
    add({Shape::kList}, {"enum"});
    add({Shape::kTexts}, {"required"});
    add({Shape::kTypes}, {"type"});
    add({Shape::kPattern}, {"pattern"});
    add({Shape::kReference, true}, {"$ref"});
    add({Shape::kSchema}, {"additionalProperties", "additionalItems", "propertyNames", "contains"});
    add({Shape::kSchema, true}, {"not", "if", "then", "else"});
    add({Shape::kSchemas}, {"prefixItems"});
    add({Shape::kSchemas, true}, {"allOf", "anyOf", "oneOf"});
    add({Shape::kSchemaOrSchemas}, {"items"});
    add({Shape::kSchemaByName}, {"properties", "definitions", "$defs"});
    add({Shape::kSchemaByPattern}, {"patternProperties"});
    add({Shape::kDependencies, true}, {"dependencies", "dependentRequired", "dependentSchemas"});
    add({Shape::kUnsupported},
        {"unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef"});
    return keywords;
  }();
  return *kKeywords;
}

bool IsTextList(const json& value) {
  return value.is_array() && std::ranges::all_of(value, &json::is_string);
}

bool IsTypeName(const json& value) {
  constexpr std::array kTypes{"null", "boolean", "integer", "number", "string", "array", "object"};
  return std::ranges::any_of(kTypes, [&value](const char* type) { return value == type; });
}

// What the value of a keyword that has no schemas in it should have been. Null if it is that.
const char* WhatIsExpected(Shape shape, const json& value) {
  switch (shape) {
    case Shape::kCount:
      return value.is_number_integer() && value >= 0 ? nullptr : "a whole number, from 0";
    case Shape::kNumber:
      return value.is_number() ? nullptr : "a number";
    case Shape::kFlag:
      return value.is_boolean() ? nullptr : "true or false";
    case Shape::kList:
      return value.is_array() ? nullptr : "a list";
    case Shape::kTexts:
      return IsTextList(value) ? nullptr : "a list of names";
    case Shape::kTypes:
      return IsTypeName(value) || (value.is_array() && std::ranges::all_of(value, IsTypeName))
                 ? nullptr
                 : "one or a list of \"null\", boolean, integer, number, string, array and object";
    case Shape::kPattern:
    case Shape::kReference:
      return value.is_string() ? nullptr : "text";
    case Shape::kSchemas:
      return value.is_array() && !value.empty() ? nullptr : "a list of schemas";
    case Shape::kSchemaByName:
    case Shape::kSchemaByPattern:
    case Shape::kDependencies:
      return value.is_object() ? nullptr : "an object";
    default:
      return nullptr;
  }
}

template <typename... Parts>
absl::Status BadSchema(const std::string& place, const Parts&... parts) {
  return Error(reasons::kInvalidSchema, "at ", Quote(place, 300), " in the schema: ", parts...);
}

class SchemaReader {
 public:
  explicit SchemaReader(Schema& schema) : schema_(schema), root_(*schema.root) {}

  absl::Status Read() {
    Note(root_, "#");
    // ReadNode adds to `nodes_`, so iterators would not do.
    for (size_t i = 0; i < nodes_.size(); ++i) {  // NOLINT(modernize-loop-convert)
      const auto [node, place] = nodes_[i];
      RETURN_IF_ERROR(ReadNode(*node, place));
    }
    for (const auto& [node, place] : nodes_) RETURN_IF_ERROR(CheckNoLoop(node, place, 0));
    if (!unchecked_.empty()) {
      schema_.warnings.push_back("these keywords are not checked: " +
                                 QuoteSome({unchecked_.begin(), unchecked_.end()}));
    }
    return absl::OkStatus();
  }

 private:
  void Note(const json& node, std::string place) {
    if (in_place_.try_emplace(&node).second) nodes_.emplace_back(&node, std::move(place));
  }

  absl::Status ReadNode(const json& node, const std::string& place) {
    if (node.is_boolean()) return absl::OkStatus();
    if (!node.is_object()) return BadSchema(place, "expected a schema, which is an object");
    if (&node != &root_ && node.contains("$id") && node["$id"].is_string() &&
        !absl::StartsWith(node["$id"].get<std::string>(), "#")) {
      return BadSchema(place, "only the whole schema may have an $id");
    }
    if (node.contains("multipleOf") && node["multipleOf"] <= 0) {
      return BadSchema(place, "multipleOf must be a number above 0");
    }
    for (const auto& member : node.items()) {
      const auto keyword = Keywords().find(member.key());
      if (keyword == Keywords().end()) {
        if (!absl::StartsWith(member.key(), "x-")) unchecked_.insert(member.key());
        continue;
      }
      const std::string inner = absl::StrCat(Shorten(place, 300), "/", member.key());
      if (const char* expected = WhatIsExpected(keyword->second.shape, member.value())) {
        return BadSchema(inner, "expected ", expected);
      }
      RETURN_IF_ERROR(ReadKeyword(node, keyword->second, member.value(), inner));
    }
    return absl::OkStatus();
  }

  absl::Status ReadKeyword(const json& node, const Keyword& keyword, const json& value,
                           const std::string& place) {
    const auto add = [&](const json& child, const std::string& at) {
      Note(child, at);
      if (keyword.in_place) in_place_[&node].push_back(&child);
    };
    const Shape shape = keyword.shape;
    if (shape == Shape::kUnsupported) return BadSchema(place, "this keyword is not supported");
    if (shape == Shape::kPattern) return ReadPattern(value.get<std::string>(), place);
    if (shape == Shape::kReference) {
      ASSIGN_OR_RETURN(const json* target, Follow(value.get<std::string>(), place));
      add(*target, value.get<std::string>());
    } else if (shape == Shape::kSchema || (shape == Shape::kSchemaOrSchemas && !value.is_array())) {
      add(value, place);
    } else if (shape > Shape::kSchema) {
      for (const auto& member : value.items()) {
        if (shape == Shape::kSchemaByPattern) RETURN_IF_ERROR(ReadPattern(member.key(), place));
        if (shape == Shape::kDependencies && IsTextList(member.value())) continue;
        add(member.value(), absl::StrCat(place, "/", member.key()));
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadPattern(const std::string& text, const std::string& place) {
    if (schema_.patterns.contains(text)) return absl::OkStatus();
    RETURN_IF_ERROR(
        limits::CheckCount("patterns in a schema", schema_.patterns.size() + 1, kMostPatterns));
    RE2::Options options(RE2::Quiet);
    options.set_max_mem(kPatternMemory);
    auto pattern = std::make_shared<const RE2>(text, options);
    if (!pattern->ok()) {
      return BadSchema(place,
                       "the pattern is not RE2, which has no look-arounds or back-references: ",
                       Quote(pattern->error()));
    }
    schema_.patterns[text] = std::move(pattern);
    return absl::OkStatus();
  }

  absl::StatusOr<const json*> Follow(const std::string& reference, const std::string& place) {
    absl::string_view rest = reference;
    if (root_.contains("$id") && root_["$id"].is_string()) {
      absl::ConsumePrefix(&rest, absl::StripSuffix(root_["$id"].get<std::string>(), "#"));
    }
    if (!rest.empty() && !absl::ConsumePrefix(&rest, "#")) {
      return BadSchema(place, Quote(reference), " is outside this schema, and nothing is fetched; ",
                       "copy it under $defs");
    }
    const auto escaped = boost::urls::make_pct_string_view({rest.data(), rest.size()});
    try {
      const json::json_pointer pointer(escaped ? escaped->decode() : std::string(rest));
      return schema_.references[reference] = &root_.at(pointer);
    } catch (const json::exception&) {
      return BadSchema(place, Quote(reference), " leads nowhere; write it like #/$defs/NAME");
    }
  }

  absl::Status CheckNoLoop(const json* node, const std::string& place, int depth) {
    if (free_of_loops_.contains(node)) return absl::OkStatus();
    if (depth > kLongestReferenceChain) {
      return BadSchema(place, "its references lead in a circle, or through more than ",
                       kLongestReferenceChain, " schemas");
    }
    for (const json* next : in_place_.at(node))
      RETURN_IF_ERROR(CheckNoLoop(next, place, depth + 1));
    free_of_loops_.insert(node);
    return absl::OkStatus();
  }

  Schema& schema_;
  const json& root_;
  // Every schema within it, and where that is.
  std::vector<std::pair<const json*, std::string>> nodes_;
  absl::flat_hash_map<const json*, std::vector<const json*>> in_place_;
  absl::flat_hash_set<const json*> free_of_loops_;
  std::set<std::string> unchecked_;
};

}  // namespace

absl::StatusOr<Schema> Schema::Read(absl::string_view text) {
  RETURN_IF_ERROR(limits::CheckLength("the schema", text, limits::kSchemaBytes));
  const absl::string_view bare = absl::StripAsciiWhitespace(WithoutByteOrderMark(text));
  absl::StatusOr<json> root =
      InstanceOf(text, absl::StartsWith(bare, "{") ? Format::kJson : Format::kYaml);
  RETURN_IF_ERROR(Prefixed("the schema", root.status()));
  // YAML's aliases can make it far longer than its text.
  RETURN_IF_ERROR(
      limits::CheckLength("the schema as JSON", root->dump(), 2 * limits::kSchemaBytes));
  if (bare.empty()) return Error(reasons::kInvalidSchema, "the schema is empty");

  Schema schema{.root = std::make_shared<const json>(*std::move(root))};
  schema.ref_hides_siblings = schema.root->contains("$schema") &&
                              absl::StrContains(schema.root->at("$schema").dump(), "/draft-0");
  RETURN_IF_ERROR(SchemaReader(schema).Read());
  return schema;
}

}  // namespace serin::admin
